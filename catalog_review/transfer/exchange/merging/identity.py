"""Whether a file is a new version of one that is here. A name or an id alone never decides it."""

import heapq
import re
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePath
from typing import Any, NamedTuple

from catalog_review.core.formats.archivesspace.records import FETCHED
from catalog_review.core.formats.records import UnitRecord
from catalog_review.core.text.wording import digest, likeness, words

SAMPLE_SIZE = 128
LOOKUP_KEYS = 8
_TELLING_ELEMENTS = {"title", "scope", "biography", "abstract"}
# Shorter ids, such as c12 or ref1, turn up in unrelated files.
_UNIQUE_ID_LENGTH = 16
# Unrelated lists share a few texts, such as "Correspondence" and "Photographs", but not this many.
_MANY_TEXTS = 8
_PLACEHOLDER = re.compile(r"[^1-9]*|\D*0*(1|12|123|1234|12345|9+)\D*")


@dataclass
class Profile:
    """What a file is about. The title and reference are those of its only top unit."""

    format: str
    name: str
    finding_aid_id: str = ""
    repository: str = ""
    title: str = ""
    reference: str = ""
    # The collection that all its top units name, and the steps that their references start with.
    stem: list[str] = field(default_factory=list)
    # The smallest hashes of its texts: a fair sample that two files draw alike.
    sample: list[int] = field(default_factory=list)
    # Whether most units have a year. Their hashes then tell one "Minutes" from another.
    dated: bool = False
    # The words above a list's header.
    caption: str = ""

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def lookup_keys(self) -> set[int]:
        """Hashes of which another version of the file is all but sure to share one."""
        names = (self.name.casefold(), self.finding_aid_id, self.title, self.reference)
        return {*map(digest, names), *self.sample[:LOOKUP_KEYS]} - {0}


class Profiler:
    def __init__(self, format: str, name: str) -> None:
        self.profile = Profile(format, name)
        self.units = self.dated_units = self.tops = 0
        self.hashes: set[int] = set()
        self.first_title = 0

    def add(self, unit: UnitRecord) -> None:
        profile = self.profile
        self.units += 1
        self.dated_units += unit.year_from is not None
        is_first_top = unit.parent is None and not self.tops
        if unit.parent is None:
            self.tops += 1
            title = next((f.text for f in unit.fields if f.element == "title"), "")
            profile.title = title if is_first_top else ""
            profile.reference = unit.reference_code if is_first_top else ""
            stem = [unit.extra.get("collection", ""), *re.findall(r"\w+", unit.reference_code)]
            stem = [step.casefold() for step in stem]
            profile.stem = stem if is_first_top else _common_start(profile.stem, stem)
        if is_first_top:
            profile.finding_aid_id = unit.extra.get("finding_aid_id", "")
            profile.repository = unit.extra.get("repository", "")
            self.first_title = digest(profile.title, unit.dates)
        for item in unit.fields:
            if item.element in _TELLING_ELEMENTS and not (is_first_top and item.element == "title"):
                self.hashes.add(digest(item.text, unit.dates))
        if len(unit.identifier) >= _UNIQUE_ID_LENGTH and not is_first_top:
            self.hashes.add(digest(unit.identifier))
        if len(self.hashes) > 20 * SAMPLE_SIZE:
            self.hashes = set(heapq.nsmallest(SAMPLE_SIZE, self.hashes))

    def finish(self, caption: str) -> Profile:
        self.profile.caption = caption
        if self.tops > 1:
            self.hashes.add(self.first_title)
        self.profile.sample = heapq.nsmallest(SAMPLE_SIZE, self.hashes)
        self.profile.dated = 2 * self.dated_units > self.units
        return self.profile


@dataclass
class Revisions:
    """What was revised here in a source, since its next version may be our own export."""

    top_titles: set[str] = field(default_factory=set)
    # The hash of each revised text, to the hash of the wording that it replaced.
    replaced: dict[int, int] = field(default_factory=dict)


class Sameness(NamedTuple):
    # 0 for different finding aids. Otherwise, the higher the surer.
    score: float = 0
    # Either answer may be wrong, so a person is asked or told.
    doubtful: bool = False


def sameness(old: Profile, new: Profile, revised: Revisions) -> Sameness:
    # An export of a resource that was fetched is a version of it. So is the MARCXML that is written
    # for binary MARC that has outgrown its format.
    formats = old.format, new.format
    has_outgrown = formats == ("marc21", "marcxml") and new.name.startswith(PurePath(old.name).stem)
    if old.format != new.format and formats != (FETCHED, "ead") and not has_outgrown:
        return Sameness()
    sample = [revised.replaced.get(hashed, hashed) for hashed in new.sample]
    shared, contained = _overlap(old.sample, sample)
    common = len(set(old.sample).intersection(sample))
    many = common >= _MANY_TEXTS
    title = 1 if new.title in revised.top_titles else _agree(old.title, new.title)
    reference = _agree(old.reference, new.reference)
    identifier = _agree(old.finding_aid_id, new.finding_aid_id)
    name = _agree(old.name, new.name)
    labelled_alike = identifier > 0 or name > 0
    real_id = identifier > 0 and _is_real(new.finding_aid_id)
    real_reference = reference > 0 and _is_real(new.reference)
    retitled = likeness(words(old.title), words(new.title)) > 0.5
    # So short a file can change altogether in one edit, or share all its texts by chance.
    brief = max(len(old.sample), len(new.sample)) <= 3 or not (old.sample and new.sample)

    doubtful = False
    if _agree(old.repository, new.repository) < 0 and shared < 0.8:
        same = False
    elif _captions_differ(old.caption, new.caption) and not (many and shared >= 0.8):
        same, doubtful = False, contained >= 0.5
    elif title > 0 and reference > 0:
        same = contained >= 0.3 or (labelled_alike and (brief or real_reference))
    elif title > 0 and reference < 0:
        same = labelled_alike and shared >= 0.5
    elif title > 0:
        same = contained >= 0.3 or (brief and name > 0 and identifier >= 0)
    elif title < 0 and (reference < 0 or identifier < 0):
        same = False
    elif real_id and real_reference:
        same = contained > 0 or (brief and retitled)
    elif title < 0:
        first, second = words(old.title), words(new.title)
        supported = real_id or real_reference or many or first <= second or second <= first
        same = supported and (labelled_alike or reference > 0) and shared >= 0.5
    elif identifier < 0 or _common_start(old.stem, new.stem) not in (old.stem, new.stem):
        same = many and shared >= 0.8
    else:
        same = contained >= 0.5 if name > 0 else shared >= (0.5 if many else 0.8) and not brief
        doubtful = same and not real_id and shared < 1 and _may_be_chance(old, new, common)
        if doubtful:
            # Keeping two versions apart does less harm than withdrawing another list's units.
            same = 3 * common >= 2 * len(old.sample)
    score = 5 + title + reference + identifier + name + 4 * shared
    return Sameness(score if same else 0, doubtful)


def _may_be_chance(old: Profile, new: Profile, common: int) -> bool:
    """Whether two lists have no more in common than some titles, and perhaps their years."""
    collection, *code = _common_start(old.stem, new.stem) or [""]
    if collection or _is_real(" ".join(code)):
        return False
    if new.dated:
        return common < _MANY_TEXTS and 3 * common < 2 * len(old.sample)
    nearly_all = common >= 0.8 * len(old.sample)
    return common < _MANY_TEXTS * (1 if nearly_all else 3)


def _captions_differ(first: str, second: str) -> bool:
    """Each has a word that the other lacks. A date or a version number is no such word."""
    old, new = ({word for word in words(text) if word.isalpha()} for text in (first, second))
    return bool(old - new and new - old) and likeness(frozenset(old), frozenset(new)) < 0.7


def _agree(first: str, second: str) -> int:
    """1 if they are the same, -1 if they differ, 0 if either is missing."""
    if not first or not second:
        return 0
    return 1 if first.casefold().split() == second.casefold().split() else -1


def _common_start(first: list[str], second: list[str]) -> list[str]:
    pairs = zip(first, second, strict=False)
    return [step for step, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _is_real(code: str) -> bool:
    """Templates come with codes such as "MS 000", "TBD" or "12345"."""
    return not all(_PLACEHOLDER.fullmatch(part) for part in code.split())


def _overlap(first: list[int], second: list[int]) -> tuple[float, float]:
    """Texts in common: as a share of the larger file's, and of the smaller file's."""
    if full := [max(sample) for sample in (first, second) if len(sample) == SAMPLE_SIZE]:
        first, second = ([h for h in sample if h <= min(full)] for sample in (first, second))
    if not first or not second:
        return 0, 0
    common = len(set(first).intersection(second))
    return common / max(len(first), len(second)), common / min(len(first), len(second))
