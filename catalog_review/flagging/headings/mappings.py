"""Read a table of old and new headings, and keep it as a term list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.headings import key_of
from catalog_review.core.formats.tables.grid import read_dicts
from catalog_review.core.formats.text import plain
from catalog_review.flagging.headings.checking import checked_authority, checked_heading
from catalog_review.flagging.headings.models import MappedHeading
from catalog_review.flagging.headings.replacing import Replacement
from catalog_review.flagging.terms.editing import import_terms, tidy
from catalog_review.flagging.terms.models import Term, TermList

MOST_CHANGES = 10_000
LARGEST_FILE = 5 * 1024**2
# For a mapping whose changes are not all on one topic.
OUTDATED = "Outdated heading"


def _names(words: str, bare: str) -> list[str]:
    nouns = ("heading", "term", "subject", "subject heading", "LCSH", "label", "form")
    named = [f"{word} {noun}{s}" for word in words.split() for noun in nouns for s in ("", "s")]
    return [*named, *words.split(), *bare.split(",")]


_ALIASES = {
    "old": _names("old former previous original outdated cancelled canceled", "from,avoid,was"),
    "new": _names("new replacement preferred revised updated", "to,use,use instead,replace with"),
    "source": ["new source", "vocabulary", "thesaurus", "scheme"],
    "uri": ["new uri", "url", "new url", "identifier", "authfilenumber"],
}


@dataclass
class Mapping:
    changes: list[Replacement] = field(default_factory=list)
    # A sentence for each row that is left out.
    left_out: list[str] = field(default_factory=list)


def read_mapping(path: Path) -> Mapping:
    mapping, seen = Mapping(), dict[tuple[str, ...], tuple[int, Replacement]]()
    rows = read_dicts(path, ("old", "new"), ("source", "uri"), _ALIASES)
    for count, (line, cells) in enumerate(rows):
        if count == MOST_CHANGES:
            raise Refused(f"A mapping can have at most {MOST_CHANGES:,} rows.")
        try:
            change = _change_in({name: plain(cell) for name, cell in cells.items()})
            first_line, first = seen.setdefault(key_of(change.old), (line, change))
            if first.new != change.new:
                raise Refused(f"Line {first_line} already changes “{first.old}” to “{first.new}”.")
        except Refused as refusal:
            mapping.left_out.append(f"Line {line}: {refusal}")
        else:
            mapping.changes += [change] if first is change else []
    if not mapping.changes:
        raise Refused(" ".join(["The file has no change that can be used.", *mapping.left_out[:3]]))
    return mapping


def _change_in(cells: dict[str, str]) -> Replacement:
    if missing := [name for name in ("old", "new") if not cells[name]]:
        raise Refused(f"It has no {missing[0]} heading.")
    old, new = checked_heading(cells["old"]), checked_heading(cells["new"])
    if key_of(old) == key_of(new):
        raise Refused(f"“{old}” is both the old heading and the new one.")
    change = Replacement(
        old, new, *checked_authority(cells.get("source", ""), cells.get("uri", ""))
    )
    _term(change, OUTDATED)
    return change


def _term(change: Replacement, topic: str) -> Term:
    return tidy(
        Term(
            wording=change.old,
            suggestion=change.new,
            category=topic,
            explanation=f"This heading has been replaced by “{change.new}”.",
            headings_only=True,
        )
    )


@transaction.atomic
def import_mapping(
    name: str, changes: Sequence[Replacement], topic: str, manager: User
) -> tuple[TermList, int]:
    """Returns the list, and how many changes it gained. Those that it has stay as they are."""
    check_role(manager, Role.MANAGER)
    terms = [_term(change, topic) for change in changes]
    if TermList.objects.filter(name__iexact=name, is_starter=True).exists():
        raise Refused("That is the name of the list that ships. Choose another.")
    had = Term.objects.filter(term_list__name__iexact=name, headings_only=True)
    present = set(had.values_list("key", flat=True))
    new = [pair for pair in zip(terms, changes, strict=True) if pair[0].key not in present]
    term_list, added = import_terms(name, [term for term, _ in new], manager)
    MappedHeading.objects.bulk_create(
        MappedHeading(term_list=term_list, text=change.new, source=change.source, uri=change.uri)
        for _, change in new
        if change.source or change.uri
    )
    return term_list, added
