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
from catalog_review.flagging.people.models import NAMELESS, Mention, Naming
from catalog_review.flagging.people.names import gender_in, has_wife_title, read_husband
from classifiers.engine.referents import Referent
from classifiers.languages import ENGLISH

# Fields that are as public as their unit, so that what they add to a description leaks nothing.
OPEN_FIELDS = Q(internal=False, withdrawn=False) & not_withheld("current")
# What follows the name in "Orde, John W. (John Wolcott), 1850-1920, collector".
_QUALIFIERS = re.compile(r"\s*(?:\(|,?[^,]*\d).*", re.DOTALL)
_INVERTED = re.compile(r"[^,]+, [^,]+(?:, [^,]+)?")


class Subject(NamedTuple):
    person: Referent
    revision_id: int


class Named(NamedTuple):
    wording: str
    revision_id: int
    element: str
    evidence: str


class Subjects:
    """For the units at these paths. Their mentions and their ancestors' must be gathered."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._creators: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self._named: dict[int, list[Named]] = defaultdict(list)
        self._in_titles: dict[int, list[int]] = defaultdict(list)
        for unit_ids in batched({pk for path in paths for pk in ids_in(path)}, 5000):
            fields = Field.objects.filter(OPEN_FIELDS, unit__in=unit_ids)
            creators = fields.filter(element="creator")
            for unit_id, text, pk in creators.values_list("unit", "current__text", "current"):
                self._creators[unit_id].append((text, pk))
            mentions = Mention.objects.filter(field__in=fields, current=True)
            for unit_id, naming, wording, revision_id, element, evidence in mentions.values_list(
                "field__unit", "naming", "wording", "revision", "field__element", "evidence"
            ):
                if naming not in NAMELESS:
                    self._named[unit_id].append(Named(wording, revision_id, element, evidence))
                if element == "title":
                    self._in_titles[unit_id].append(naming)

    def of(self, path: str, element: str) -> Subject | None:
        """The nearest unit that names anyone decides. If it names several, there is no subject."""
        for depth, unit_id in enumerate(reversed(ids_in(path))):
            named = self._named[unit_id]
            creators, is_above = self._creators[unit_id], depth or element != "title"
            if creators or (is_above and any(one.element == "title" for one in named)):
                return subject_of(creators, named)
        return None

    def wife_in_title(self, unit_id: int) -> Named | None:
        """As in "Diary of Mrs John Orde", where the title mentions nobody else."""
        if self._in_titles[unit_id] != [Naming.HUSBANDS_NAME]:
            return None
        return next(one for one in self._named[unit_id] if one.element == "title")


def subject_of(creators: list[tuple[str, int]], named: list[Named]) -> Subject | None:
    """A unit's one creator, or with no creator the one person in its title."""
    if creators:
        name, revision_id = _QUALIFIERS.sub("", creators[0][0]), creators[0][1]
        is_person = _INVERTED.fullmatch(name) or any(name == n.wording for n in named)
        return _subject(name, revision_id, named) if is_person and not creators[1:] else None
    in_title = [one for one in named if one.element == "title"]
    return _subject(*in_title[0][:2], named) if len(in_title) == 1 else None


def own_name_in(heading: str, wife: str) -> str:
    """ "Edith Orde" from "Orde, Edith, 1850-1920", if that could be the wife's own name."""
    name, husband = _QUALIFIERS.sub("", heading).rstrip(" .,"), read_husband(wife)
    if not _INVERTED.fullmatch(name) or "--" in name or has_wife_title(name):
        return ""
    surname, forenames, *_ = name.split(", ")
    other = read_husband(name)
    if other.surname != husband.surname or husband.could_be(other) or not other.given:
        return ""
    # Another man of the family is no candidate, and nor is "Orde, family of".
    first = ENGLISH.word_classifier.describe(forenames.split()[0])
    is_forename = first.shape in ("forename", "proper_noun") or "woman_forename" in first.classes
    return f"{forenames} {surname}" if is_forename and "man_forename" not in first.classes else ""


def _subject(name: str, revision_id: int, named: list[Named]) -> Subject | None:
    if not read_husband(name).given or has_wife_title(name):
        return None
    same = (n for n in named if read_husband(n.wording).could_be(read_husband(name)))
    words = (w for n in same if not has_wife_title(n.wording) for w in n.evidence.split())
    return Subject(Referent(name, gender_in(words)), revision_id)
