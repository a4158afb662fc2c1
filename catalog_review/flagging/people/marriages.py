"""Update what a batch of units says of marriages, and the names that flags are offered from it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import Exists, F, OuterRef

from catalog_review.catalog.models import Field, Revision
from catalog_review.core.database import batched, insert_rows, lock
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.analysis.models import Flag, unpack_spans
from catalog_review.flagging.people.models import NAMELESS, Marriage, Mention, Naming
from catalog_review.flagging.people.names import has_wife_title, read_husband
from catalog_review.flagging.people.sightings import LONGEST_NAME
from catalog_review.flagging.people.subjects import OPEN_FIELDS, Subjects
from catalog_review.flagging.people.suggestions import suggest_names
from classifiers.engine.marriage_forms import marriage_forms
from classifiers.engine.marriages import Marriages, StatedMarriage
from classifiers.languages import ENGLISH

FIELDS_PER_STEP = 200
_BESIDE = len(" (")
_COLUMNS = [column.name for column in Marriage._meta.concrete_fields if column.name != "id"]


def update_marriages(run: Run, texts: Mapping[int, str]) -> None:
    """`texts` has the units' fields by id. Few speak of a marriage, and only those are read."""
    unit_ids, cue = run.payload["units"], marriage_forms(ENGLISH).cue
    versions = Revision.objects.filter(field__unit__in=unit_ids).values("pk")
    standing = Field.objects.filter(OPEN_FIELDS, current=OuterRef("subject_revision"))
    offered = Flag.objects.filter(unit__in=unit_ids, kind__in=KINDS_OFFERED_A_NAME)
    field_ids = {pk for pk, text in texts.items() if cue.search(text)}
    for earlier in (
        Marriage.objects.filter(field__unit__in=unit_ids),
        Marriage.objects.filter(~Exists(standing), subject_revision__in=versions),
        offered.exclude(suggestion=""),
    ):
        field_ids.update(earlier.values_list("field", flat=True))
    for batch in batched(sorted(field_ids), FIELDS_PER_STEP):
        with run.step():
            for name in ("flags", "people"):
                lock(name)
            suggest_names(batch, _replace(batch))


def _replace(field_ids: Collection[int]) -> set[str]:
    """Returns the surnames for which these fields give evidence or gave it.

    Rows that stay the same count too, since their text may have become public or private.
    """
    rows = set(_rows(field_ids))
    stored = Marriage.objects.filter(field__in=field_ids)
    before = {tuple(row): pk for pk, *row in stored.values_list("pk", *_COLUMNS)}
    for gone in batched((pk for row, pk in before.items() if row not in rows), 5000):
        Marriage.objects.filter(pk__in=gone).delete()
    insert_rows(Marriage, _COLUMNS, sorted(rows - before.keys(), key=repr))
    wife, surname = _COLUMNS.index("wife"), _COLUMNS.index("surname")
    return {row[surname] for row in (*rows, *before) if row[wife]}


def _rows(field_ids: Collection[int]) -> Iterator[tuple[Any, ...]]:
    present = Field.objects.filter(pk__in=field_ids, withdrawn=False, unit__withdrawn=False)
    read = present.filter(assessment__revision=F("current"))
    fields = list(read.select_related("current", "unit__fonds__unit", "assessment__analysis"))
    subjects = Subjects(field.unit.path for field in fields)
    mentions = defaultdict(list)
    for mention in Mention.objects.filter(field__in=field_ids, current=True):
        mentions[mention.revision_id].append(mention)
    for field in fields:
        subject = subjects.of(field.unit.path, field.element)
        spans = unpack_spans(field.assessment.analysis.packed_spans)
        person, is_biography = subject and subject.person, field.element == "biography"
        text = Marriages(ENGLISH, field.current.text, spans, person, is_biography)
        found = text.stated()
        found += [_as_wife(mention, text, found) for mention in mentions[field.current_id]]
        for wife, husband, start, end, roles_stated, years in found:
            surname = read_husband(husband).surname
            if not surname or max(len(wife), len(husband)) > LONGEST_NAME:
                continue
            dated = field.unit if field.unit.year_from else field.unit.fonds.unit or field.unit
            sentence_start, sentence_end = text.sentence(start, end)
            row = {
                "field": field.pk,
                "revision": field.current_id,
                "fonds": field.unit.fonds_id,
                "subject_revision": subject and subject.revision_id,
                "start": start,
                "end": end,
                "sentence_start": sentence_start,
                "sentence_end": sentence_end,
                "wife": wife,
                "husband": husband,
                "surname": surname,
                "roles_stated": roles_stated,
                "year_from": min(years, default=dated.year_from),
                "year_to": max(years, default=dated.year_to),
                "dated": bool(years),
            }
            yield tuple(row[name] for name in _COLUMNS)


def _as_wife(mention: Mention, text: Marriages, stated: list[StatedMarriage]) -> StatedMarriage:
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
