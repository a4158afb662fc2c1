"""Where an exported file still has wording that was revised or restricted."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from catalog_review.catalog.models import Field, Restriction, Source
from catalog_review.core.formats.remnants.in_workbook import unreadable_parts
from catalog_review.core.formats.remnants.phrases import Phrases, distinctive_phrases, folded
from catalog_review.core.formats.remnants.search import places_with
from catalog_review.transfer.exchange.exporting.changes import UnsentChange
from catalog_review.transfer.exchange.exporting.notes import before_quotations

MOST_PLACES = 1000
LONGEST_NAME = 60


@dataclass(frozen=True)
class _Replaced:
    field: Field
    is_restricted: bool


class Remnants:
    """Its messages name places, and never with a word of a restricted version."""

    def __init__(self, source: Source, changes: Iterable[UnsentChange]) -> None:
        self.source = source
        self.restricted, self.revised = Phrases[_Replaced](), Phrases[_Replaced]()
        self.unspeakable: set[str] = set()
        restrictions = Restriction.objects.filter(revision__field__unit__fonds__source=source)
        related = ("revision__field__unit", "revision__field__current")
        for restriction in restrictions.select_related(*related).order_by("pk").iterator(1000):
            old, field = restriction.revision.text, restriction.revision.field
            new = "" if field.current_id == restriction.revision_id else field.current.text
            self.restricted.add(distinctive_phrases(old, new, strict=True), _Replaced(field, True))
            self.unspeakable.update(set(folded(old)).difference(folded(new)))
        for change in changes:
            phrases = distinctive_phrases(change.earlier, change.text)
            self.revised.add(phrases, _Replaced(change.field, False))

    def messages(self, path: Path, format: str) -> list[str]:
        if not self.restricted and not self.revised:
            return []
        messages: dict[str, None] = {}
        for place, replaced in places_with(self._search, path, format, self.source.mapping):
            if len(messages) == MOST_PLACES:
                messages[f"Only the first {MOST_PLACES:,} such places are listed."] = None
                break
            names = ", ".join(self._speakable(place.names))
            where = f"{place.where} ({names})" if names else place.where
            age = "Restricted" if replaced.is_restricted else "Earlier"
            what = f"{replaced.field.label}{self.of_unit(replaced.field)}"
            messages[f"{age} wording from the {what} is still in the file: {where}."] = None
        return [
            *messages,
            *(
                f"The workbook holds {part}, which could not be searched for earlier wording."
                for part in unreadable_parts(path)
            ),
        ]

    def of_unit(self, field: Field) -> str:
        """Such as " of MS 8", or nothing if the unit has no name that may be shown."""
        names = self._speakable([field.unit.reference_code, field.unit.title])
        return f" of “{names[0]}”" if names else ""

    def _search(self, text: str) -> _Replaced | None:
        # A processing note quotes earlier wording by the archive's choice.
        return self.restricted.owner_in(text) or self.revised.owner_in(before_quotations(text))

    def _speakable(self, names: Iterable[str]) -> list[str]:
        return [
            name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"
            for name in names
            if name and self.unspeakable.isdisjoint(folded(name))
        ]
