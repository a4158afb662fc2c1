"""Whom a description is about when it does not say: its creator, or the person in a title above."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from catalog_review.catalog.models import Field
from catalog_review.catalog.paths import ids_in
from catalog_review.catalog.visibility import not_withheld
from catalog_review.core.database import batched
from catalog_review.flagging.people.models import NAMELESS, Mention
from catalog_review.flagging.people.names import gender_in, has_wife_title, read_husband
from classifiers.engine.referents import Referent

# Fields that are as public as their unit, so that what they add to a description leaks nothing.
OPEN_FIELDS = Q(internal=False, withdrawn=False) & not_withheld("current")
# What follows the name in "Orde, John W. (John Wolcott), 1850-1920, collector".
_QUALIFIERS = re.compile(r"\s*(?:\(|,?[^,]*\d).*", re.DOTALL)
_INVERTED = re.compile(r"[^,]+, [^,]+(?:, [^,]+)?")


class Subject(NamedTuple):
    person: Referent
    revision_id: int


class _Named(NamedTuple):
    wording: str
    revision_id: int
    element: str
    evidence: str


class Subjects:
    """For the units at these paths. Their mentions and their ancestors' must be gathered."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._creators: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self._named: dict[int, list[_Named]] = defaultdict(list)
        for unit_ids in batched({pk for path in paths for pk in ids_in(path)}, 5000):
            fields = Field.objects.filter(OPEN_FIELDS, unit__in=unit_ids)
            creators = fields.filter(element="creator")
            for unit_id, text, pk in creators.values_list("unit", "current__text", "current"):
                self._creators[unit_id].append((text, pk))
            mentions = Mention.objects.filter(field__in=fields, current=True)
            for row in mentions.exclude(naming__in=NAMELESS).values_list(
                "field__unit", "wording", "revision", "field__element", "evidence"
            ):
                self._named[row[0]].append(_Named(*row[1:]))

    def of(self, path: str, element: str) -> Subject | None:
        """The nearest unit that names anyone decides. If it names several, there is no subject."""
        for depth, unit_id in enumerate(reversed(ids_in(path))):
            named = self._named[unit_id]
            if creators := self._creators[unit_id]:
                name, revision_id = _QUALIFIERS.sub("", creators[0][0]), creators[0][1]
                is_person = _INVERTED.fullmatch(name) or any(name == n.wording for n in named)
                return (
                    _subject(name, revision_id, named) if is_person and not creators[1:] else None
                )
            in_title = [n for n in named if n.element == "title"]
            if in_title and (depth or element != "title"):
                name, revision_id, *_ = in_title[0]
                return None if in_title[1:] else _subject(name, revision_id, named)
        return None


def _subject(name: str, revision_id: int, named: list[_Named]) -> Subject | None:
    if not read_husband(name).given or has_wife_title(name):
        return None
    same = (n for n in named if read_husband(n.wording).could_be(read_husband(name)))
    words = (w for n in same if not has_wife_title(n.wording) for w in n.evidence.split())
    return Subject(Referent(name, gender_in(words)), revision_id)
