"""Match mentions that lack a woman's name with the evidence that gives one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from django.db.models import Exists, F, OuterRef, Q, QuerySet, prefetch_related_objects

from catalog_review.catalog.models import Field
from catalog_review.catalog.visibility import public_fields, staff_versions
from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.models import User
from catalog_review.core.database import batched
from catalog_review.flagging.people.models import Marriage, Mention, Person
from catalog_review.flagging.people.names import has_wife_title, read_husband
from catalog_review.flagging.people.subjects import OPEN_FIELDS
from catalog_review.flagging.review.highlights import Highlight, excerpt

# Evidence that is more years than this from a mention is taken to be of a namesake.
MOST_YEARS_APART = 70
MOST_YEARS_APART_ELSEWHERE = 40
MOST_SOURCES = 2
MOST_SHOWN = 6


@dataclass(frozen=True)
class Source:
    marriage: Marriage
    # Another fonds may mean another man of the same name.
    is_elsewhere: bool
    is_by_surname: bool

    @property
    def is_public(self) -> bool:
        return _is_public(self.marriage)

    @property
    def sentence(self) -> str:
        return self.marriage.revision.text[
            self.marriage.sentence_start : self.marriage.sentence_end
        ]

    @property
    def marked_sentence(self) -> str:
        start, end = (n - self.marriage.sentence_start for n in self.marriage.place)
        return excerpt(self.sentence, [Highlight(start, end, "person", "Name")], start, 110)

    @property
    def years(self) -> str:
        years = dict.fromkeys(filter(None, (self.marriage.year_from, self.marriage.year_to)))
        return "-".join(map(str, years))

    @property
    def is_by_heading(self) -> bool:
        """It is a creator or an access point under her title, and states no marriage."""
        return self.marriage.place == (self.marriage.sentence_start, self.marriage.sentence_end)

    @property
    def is_dated_above(self) -> bool:
        """A chronology's date can stand on an earlier line than the sentence."""
        return self.marriage.dated and str(self.marriage.year_from) not in self.sentence


@dataclass
class Candidate:
    """One woman whom the catalogue names as the wife."""

    name: str
    sources: list[Source] = field(default_factory=list)

    @property
    def citation(self) -> str:
        """It quotes nothing, as the wording may be restricted later."""
        marriage = self.sources[0].marriage
        unit = marriage.field.unit
        if not self.sources[0].is_public:
            # A source is offered as the reason for revisions, which volunteers can read.
            return f"A description that is not public, at {unit.get_absolute_url()}"
        place = unit.reference_code or unit.container
        return ", ".join(filter(None, (marriage.field.label, place, marriage.fonds.title)))

    @property
    def reason(self) -> str:
        return f"Adds her own name from the catalogue. Source: {self.citation}"


def standing_marriages(user: User | None) -> QuerySet[Marriage]:
    """With no user, the public ones. Wording that has changed is gone before any job has run."""
    subject = Field.objects.filter(OPEN_FIELDS, current=OuterRef("subject_revision"))
    rows = Marriage.objects.filter(
        Q(subject_revision=None) | Exists(subject),
        revision=F("field__current"),
        field__withdrawn=False,
        field__unit__withdrawn=False,
    )
    is_staff = user and user.is_archivist
    rows = rows.filter(
        staff_versions("revision", "field__") if is_staff else public_fields("field__")
    )
    return rows.annotate(is_public=public_fields("field__"))


class Evidence:
    """Statements that give a wife's name, ready to be matched with mentions."""

    def __init__(self, rows: Iterable[Marriage]) -> None:
        self._by_surname: dict[str, dict[tuple, Marriage]] = defaultdict(dict)
        self._matched: dict[tuple, list[Source]] = {}
        for row in rows:
            # One biography may be repeated in thousands of units.
            self._by_surname[row.surname].setdefault((*_gist(row), _is_public(row)), row)

    @classmethod
    def stored(cls, mentions: Iterable[Marriage], user: User | None) -> "Evidence":
        """What this reader may see of the catalogue's evidence for these mentions."""
        rows = standing_marriages(user).filter(wife__gt="").order_by("field", "start", "wife")
        batches = batched({mention.surname for mention in mentions}, 2000)
        return cls(row for surnames in batches for row in rows.filter(surname__in=surnames))

    def candidates(self, *mentions: Marriage) -> list[Candidate]:
        """For mentions of one person."""
        named: dict[str, dict[int, Source]] = defaultdict(dict)
        for mention in mentions:
            for source in self._sources(mention):
                named[_offered_name(mention, source)].setdefault(id(source.marriage), source)
        surnames = {mention.surname for mention in mentions}
        found: list[Candidate] = []
        for name in sorted(named, key=lambda name: _fullness(name, surnames), reverse=True):
            same = [one for one in found if _is_form_of(name, one.name, surnames)]
            if not same:
                found += (same := [Candidate(name)])
            # "His wife Mary" says nothing of which Mary.
            if len(same) == 1:
                same[0].sources += sorted(named[name].values(), key=lambda s: not s.is_public)
        for candidate in found:
            del candidate.sources[MOST_SOURCES:]
        return sorted(found, key=_order)

    def _sources(self, mention: Marriage) -> list[Source]:
        if _gist(mention) not in self._matched:
            rows = self._by_surname[mention.surname].values()
            by_surname = not read_husband(mention.husband).given
            found = [
                Source(row, row.fonds_id != mention.fonds_id, by_surname)
                for row in rows
                if _is_same_husband(mention, row)
            ]
            found = [s for s in found if not s.is_by_heading] or [
                s for s in found if not s.is_elsewhere
            ]
            self._matched[_gist(mention)] = [s for s in found if not s.is_elsewhere] or found
        return self._matched[_gist(mention)]


def marriages_of(people: Collection[Person]) -> dict[int, list[Marriage]]:
    """By person id, the rows of their mentions as somebody's wife."""
    place = {name: OuterRef(name) for name in ("revision", "start", "end")}
    unnamed = Marriage.objects.filter(wife="")
    mentions = Mention.objects.filter(
        Exists(unnamed.filter(**place)), person__in=people, current=True
    )
    owners = {tuple(at): pk for pk, *at in mentions.values_list("person", *place)}
    found = defaultdict(list)
    if owners:
        for row in unnamed.filter(revision__in=mentions.values("revision")).order_by("pk"):
            if person_id := owners.get((row.revision_id, *row.place)):
                found[person_id].append(row)
    return found


def candidates_for(people: Collection[Person], user: User) -> dict[int, list[Candidate]]:
    """By person id, for those whose name research has not settled."""
    marriages = marriages_of([person for person in people if not person.researched_name])
    evidence = Evidence.stored((row for rows in marriages.values() for row in rows), user)
    found = {pk: evidence.candidates(*rows)[:MOST_SHOWN] for pk, rows in marriages.items()}
    load_sources(one for candidates in found.values() for one in candidates)
    return found


def load_sources(candidates: Iterable[Candidate]) -> None:
    rows = [source.marriage for candidate in candidates for source in candidate.sources]
    prefetch_related_objects(rows, "revision", "field__unit", "fonds")


def _is_public(row: Marriage) -> bool:
    """`standing_marriages` notes it."""
    return getattr(row, "is_public", False)


def _gist(row: Marriage) -> tuple:
    return row.wife, row.husband, row.fonds_id, row.roles_stated, row.year_from, row.year_to


def _is_same_husband(mention: Marriage, evidence: Marriage) -> bool:
    wanted, named = read_husband(mention.husband), read_husband(evidence.husband)
    is_spelled_out = bool(wanted.given) and len(wanted.given[0]) > 1
    # Otherwise "A married B" could give a man's name to his own wife.
    is_sure = evidence.roles_stated or (mention.roles_stated and is_spelled_out)
    if not (is_sure and wanted.could_be(named)):
        return False
    apart = _years_apart(mention, evidence)
    if mention.fonds_id == evidence.fonds_id:
        return apart is None or apart <= MOST_YEARS_APART
    if not is_spelled_out or wanted.generation != named.generation:
        return False
    if apart is None:
        return len(wanted.given) == len(named.given)
    return apart <= MOST_YEARS_APART_ELSEWHERE


def _years_apart(one: Marriage, other: Marriage) -> int | None:
    if one.year_from is None or other.year_from is None:
        return None
    ends = one.year_to or one.year_from, other.year_to or other.year_from
    return max(0, max(one.year_from, other.year_from) - min(ends))


def _offered_name(mention: Marriage, source: Source) -> str:
    """A lone forename takes the surname by which the mention itself calls her."""
    name = source.marriage.wife
    if " " in name or not has_wife_title(mention.husband):
        return name
    words = mention.husband.partition(",")[0].split()
    spelt = ("".join(words_of(word)) for word in words)
    at = next((n for n, word in enumerate(spelt) if word == mention.surname), None)
    if at is None:
        return name
    particles = reversed(list(takewhile(str.islower, reversed(words[:at]))))
    return " ".join([name, *particles, words[at].title() if words[at].isupper() else words[at]])


def _own_words(name: str, surnames: Collection[str]) -> list[str]:
    first, *rest = words_of(name) or [""]
    return [first, *(word for word in rest if len(word) > 1 and word not in surnames)]


def _fullness(name: str, surnames: Collection[str]) -> tuple[int, int, str]:
    return len(_own_words(name, surnames)), len(name), name


def _is_form_of(name: str, fuller: str, surnames: Collection[str]) -> bool:
    """As "Edith Orde" is of "Edith Garrow" when the husband is an Orde."""
    words, others = _own_words(name, surnames), _own_words(fuller, surnames)
    return words[0] == others[0] and set(words) <= set(others)


def _order(candidate: Candidate) -> tuple[bool, int, int, int]:
    source = candidate.sources[0]
    row = source.marriage
    return source.is_elsewhere, row.year_from or 0, row.field_id, row.start
