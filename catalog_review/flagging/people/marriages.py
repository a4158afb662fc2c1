"""Update what a batch of units says of marriages, and the names that flags are offered from it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db.models import Exists, F, OuterRef

from catalog_review.catalog.models import Field, Revision
from catalog_review.core.database import batched, id_list, insert_rows, lock
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.people.models import NAMELESS, Marriage, Mention, Naming
from catalog_review.flagging.people.names import has_wife_title, read_husband
from catalog_review.flagging.people.sightings import LONGEST_NAME, Sighting
from catalog_review.flagging.people.subjects import OPEN_FIELDS, Subjects, own_name_in
from catalog_review.flagging.people.suggestions import suggest_names
from classifiers.contract import Span
from classifiers.engine.marriage_forms import marriage_forms
from classifiers.engine.marriages import Marriages, StatedMarriage
from classifiers.engine.referents import Referent
from classifiers.languages import ENGLISH

FIELDS_PER_STEP = 200
# A longer text is read before the lock is taken.
LONG_TEXT = 20_000
_HEADINGS = ("creator", "subject")
_BESIDE = len(" (")
_start = attrgetter("start")
_COLUMNS = [column.name for column in Marriage._meta.concrete_fields if column.name != "id"]


# What `marriages_in` gave, by all that it was given.
Readings = dict[tuple[Any, ...], list[dict[str, Any]]]


def update_marriages(run: Run, texts: Mapping[int, str]) -> None:
    """`texts` has the units' fields by id. Few speak of a marriage, and only those are read."""
    unit_ids, cue = run.payload["units"], marriage_forms(ENGLISH).cue
    versions = Revision.objects.filter(field__unit__in=id_list(unit_ids)).values("pk")
    standing = Field.objects.filter(OPEN_FIELDS, current=OuterRef("subject_revision"))
    offered = Flag.objects.filter(unit__in=id_list(unit_ids), kind__in=KINDS_OFFERED_A_NAME)
    field_ids = {pk for pk, text in texts.items() if cue.search(text)}
    wives = offered.filter(kind="husbands-name", element="title").values("unit")
    field_ids.update(
        Field.objects.filter(unit__in=wives, element__in=_HEADINGS).values_list("pk", flat=True)
    )
    for earlier in (
        Marriage.objects.filter(field__unit__in=id_list(unit_ids)),
        Marriage.objects.filter(~Exists(standing), subject_revision__in=versions),
        offered.exclude(suggestion=""),
    ):
        field_ids.update(earlier.values_list("field", flat=True))
    for batch in batched(sorted(field_ids), FIELDS_PER_STEP):
        known: Readings = {}
        if long := [pk for pk in batch if len(texts.get(pk, "")) > LONG_TEXT]:
            _rows(long, known)
        with run.step():
            for name in ("flags", "people"):
                lock(name)
            suggest_names(batch, _replace(batch, _rows(batch, known)))


def _replace(field_ids: Collection[int], rows: set[tuple[Any, ...]]) -> set[str]:
    """Returns the surnames for which these fields give evidence or gave it.

    Rows that stay the same count too, since their text may have become public or private.
    """
    stored = Marriage.objects.filter(field__in=field_ids)
    before = {tuple(row): pk for pk, *row in stored.values_list("pk", *_COLUMNS)}
    for gone in batched((pk for row, pk in before.items() if row not in rows), 5000):
        Marriage.objects.filter(pk__in=gone).delete()
    insert_rows(Marriage, _COLUMNS, sorted(rows - before.keys(), key=repr))
    wife, surname = _COLUMNS.index("wife"), _COLUMNS.index("surname")
    return {row[surname] for row in (*rows, *before) if row[wife]}


def _rows(field_ids: Collection[int], known: Readings) -> set[tuple[Any, ...]]:
    present = Field.objects.filter(pk__in=field_ids, withdrawn=False, unit__withdrawn=False)
    read = present.filter(assessment__revision=F("current"))
    fields = list(read.select_related("current", "unit__fonds__unit", "assessment__analysis"))
    subjects = Subjects(field.unit.path for field in fields)
    mentions, rows = defaultdict(list), set()
    standing = Mention.objects.filter(field__in=field_ids, current=True)
    for revision_id, *sighting in standing.values_list("revision", *Sighting._fields):
        mentions[revision_id].append(Sighting(*sighting))
    for field in fields:
        text, subject = field.current.text, subjects.of(field.unit.path, field.element)
        analysis, seen = field.assessment.analysis, tuple(mentions[field.current_id])
        person, about = (subject.person, subject.revision_id) if subject else (None, None)
        if (given := (field.current_id, analysis.key, seen, person)) not in known:
            known[given] = marriages_in(text, field.element, analysis.spans, seen, person)
        found = known[given]
        wife = field.element in _HEADINGS and subjects.wife_in_title(field.unit_id)
        if wife and not found and (name := own_name_in(text, wife.wording)):
            stated = StatedMarriage(name, wife.wording, 0, len(text), True, ())
            found, about = _columns([stated], lambda *place: place), wife.revision_id
        dated = field.unit if field.unit.year_from else field.unit.fonds.unit or field.unit
        for row in found:
            row = row | {"field": field.pk, "revision": field.current_id}
            row |= {"fonds": field.unit.fonds_id, "subject_revision": about}
            if not row["dated"]:
                row |= {"year_from": dated.year_from, "year_to": dated.year_to}
            rows.add(tuple(row[name] for name in _COLUMNS))
    return rows


def marriages_in(
    text: str,
    element: str,
    spans: Sequence[Span],
    mentions: Iterable[Sighting],
    subject: Referent | None,
) -> list[dict[str, Any]]:
    """The columns of `Marriage` that the words alone give."""
    read = Marriages(ENGLISH, text, spans, subject, element == "biography")
    stated = read.stated()
    reach = _BESIDE + max((one.end - one.start for one in stated), default=0)

    def near(mention: Sighting) -> list[StatedMarriage]:
        first = bisect_left(stated, mention.start - reach, key=_start)
        return stated[first : bisect_right(stated, mention.end + _BESIDE, key=_start)]

    return _columns(stated + [_as_wife(one, read, near(one)) for one in mentions], read.sentence)


def _columns(
    found: list[StatedMarriage], sentence: Callable[[int, int], tuple[int, int]]
) -> list[dict[str, Any]]:
    rows = []
    for marriage in found:
        row, surname = marriage._asdict(), read_husband(marriage.husband).surname
        if surname and max(len(marriage.wife), len(marriage.husband)) <= LONGEST_NAME:
            years = row.pop("years")
            row["sentence_start"], row["sentence_end"] = sentence(marriage.start, marriage.end)
            row["year_from"], row["year_to"] = min(years, default=None), max(years, default=None)
            rows.append(row | {"surname": surname, "dated": bool(years)})
    return rows


def _as_wife(mention: Sighting, text: Marriages, stated: list[StatedMarriage]) -> StatedMarriage:
    """Its husband is blank if the mention is not of somebody's wife."""
    place, wording = (mention.start, mention.end), mention.wording
    if mention.naming in NAMELESS:
        return StatedMarriage("", text.husband_of(*place), *place, True, ())
    if not has_wife_title(wording):
        return StatedMarriage("", "", *place, False, ())
    title, *words = wording.split()
    for beside in stated:
        # In "Mrs Cameron (Edith) Orde" the classifier may take Cameron for the surname.
        is_near = max(beside.start - mention.end, mention.start - beside.end) <= _BESIDE
        if is_near and words and set(words) < set(beside.husband.split()):
            return StatedMarriage("", f"{title} {beside.husband}", *place, True, ())
    # A forename that the classifier does not take for his may be her own.
    return StatedMarriage("", wording, *place, mention.naming != Naming.FULL_NAME, ())
