"""Known changes of heading: those that ship, and those of imported mappings."""

from functools import lru_cache
from uuid import UUID

from catalog_review.core.formats.headings import LCSH, key_of
from catalog_review.core.formats.text import one_line
from catalog_review.flagging.headings.models import MappedHeading
from catalog_review.flagging.headings.replacing import Replacement, Replacements
from catalog_review.flagging.terms.models import Term, TermList
from classifiers.languages import ENGLISH


def shipped_changes() -> list[Replacement]:
    return [
        Replacement(
            change["old"],
            change["new"],
            LCSH,
            change.get("uri", ""),
            change.get("also", ""),
            change["confirmed_by"],
            change.get("year"),
            change.get("note", ""),
        )
        for change in ENGLISH.files["headings.toml"]["change"]
    ]


def known_changes() -> Replacements:
    """An archive's own mapping overrules what ships."""
    lists = TermList.objects.filter(active=True, is_starter=False).order_by("pk")
    return _known_changes(tuple(lists.values_list("pk", "edition")))


@lru_cache(maxsize=1)
def _known_changes(editions: tuple[tuple[int, UUID], ...]) -> Replacements:
    list_ids = [pk for pk, _ in editions]
    mapped = MappedHeading.objects.filter(term_list__in=list_ids).order_by("pk")
    claims = {(one.term_list_id, key_of(one.text)): (one.source, one.uri) for one in mapped}
    terms = Term.objects.filter(term_list__in=list_ids, headings_only=True).exclude(suggestion="")
    rows = terms.order_by("term_list", "pk").values_list(
        "term_list", "term_list__name", "wording", "suggestion"
    )
    imported = []
    for list_id, name, old, new in rows:
        source, uri = claims.get((list_id, key_of(new)), ("", ""))
        imported.append(Replacement(old, one_line(new), source, uri, origin=name))
    return Replacements([*shipped_changes(), *imported])
