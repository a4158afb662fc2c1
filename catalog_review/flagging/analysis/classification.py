"""Classifies a batch of units. One bad description never costs the rest of the batch."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from pydantic_core import from_json

from catalog_review.core.database import batched, id_list, insert_rows, lock, plain_rows, text_list
from catalog_review.core.formats.elements import CLASSIFIED_ELEMENTS, ELEMENTS
from catalog_review.core.jobs.queue import announce, enqueue_for_units
from catalog_review.core.jobs.registry import Event
from catalog_review.core.jobs.run import Run, TryLater
from catalog_review.core.text.markup import places_in
from catalog_review.flagging.analysis import flags
from catalog_review.flagging.analysis.active_model import (
    active_classifier,
    active_version,
    fonds_as_read,
)
from catalog_review.flagging.analysis.models import (
    Analysis,
    Assessment,
    Origin,
    Outcome,
    pack_spans,
    unpack_spans,
)
from catalog_review.flagging.analysis.name_context import judged_in_context, keys_in
from catalog_review.flagging.analysis.texts import FieldText, digest, field_texts
from classifiers.codes import BIAS_CODES
from classifiers.contract import Classifier, Description, Prediction

log = logging.getLogger(__name__)

# A worker can die for many reasons. Only when it keeps dying is the text suspected.
DEATHS_BEFORE_CARE = 2
_ASSESSED = Outcome.ASSESSED.value


class _Result(NamedTuple):
    """An `Analysis`, without the cost of a model instance."""

    key: str
    outcome: str
    packed_spans: list[list]


def classify_units(run: Run) -> None:
    unit_ids = run.payload["units"]
    classifier = active_classifier()
    texts = field_texts(unit_ids)
    read = [text for text in texts if text.element in CLASSIFIED_ELEMENTS and not text.withdrawn]
    keys = {text.field_id: _key(classifier, text) for text in read}
    analyses = _stored(set(keys.values()))
    unseen = {key: text for text in read if (key := keys[text.field_id]) not in analyses}
    if run.job.attempts > DEATHS_BEFORE_CARE or run.cursor:
        fresh = _analyse_one_by_one(run, classifier, unseen)
    else:
        fresh = _analyse(classifier, unseen)
    analyses |= fresh
    spans = {key: unpack_spans(packed) for key, _, packed in analyses.values() if packed}
    by_field = {field_id: spans[key] for field_id, key in keys.items() if key in spans}
    names = keys_in(texts, by_field)
    biased = {pk: [s for s in own if s.code in BIAS_CODES] for pk, own in by_field.items()}

    with run.step():
        lock("flags")
        if active_version() != classifier.version:
            raise TryLater("The model changed meanwhile.", seconds=0)
        _store(fresh.values())
        # A unit that changed meanwhile is left whole to the job that follows.
        stale = {text.unit_id for text in flags.outdated(texts)}
        texts = [text for text in texts if text.unit_id not in stale]
        found = judged_in_context(set(unit_ids) - stale, texts, biased, names, run.job)
        assessed = Assessment.objects.filter(field__unit__in=id_list(unit_ids))
        read_before = set(assessed.values_list("revision", flat=True))
        _record_assessments(texts, keys, read_before)
        flags.reconcile(Origin.MODEL, texts, found, classifier.version, read_before)
        announce(Event.FLAGS_CHANGED, unit_ids, run.job)


@transaction.atomic
def retry_failures() -> int:
    """Classify again the descriptions on which the classifier failed. Returns how many."""
    lock("flags")
    failed = Assessment.objects.filter(analysis__outcome=Outcome.FAILED)
    unit_ids = list(failed.values_list("field__unit", flat=True))
    failed.delete()
    Analysis.objects.filter(outcome=Outcome.FAILED).delete()
    enqueue_for_units("analysis.classify", unit_ids)
    return len(unit_ids)


def _key(classifier: Classifier, text: FieldText) -> str:
    fonds = fonds_as_read(classifier, text.fonds_id)
    languages = text.language, text.fonds_language
    return digest(classifier.version, fonds, text.element, *languages, text.markup, text.text)


def _analyse(classifier: Classifier, texts: dict[str, FieldText]) -> dict[str, _Result]:
    descriptions = [
        Description(
            t.text,
            ELEMENTS[t.element],
            t.language,
            fonds_as_read(classifier, t.fonds_id),
            t.fonds_language,
            tuple(places_in(t.markup)),
        )
        for t in texts.values()
    ]
    try:
        predictions = classifier.classify(descriptions) if descriptions else []
    except OSError:
        # The disk is at fault, not the text. The job is tried again.
        raise
    except Exception:
        if len(texts) > 1:
            return {key: _analyse(classifier, {key: text})[key] for key, text in texts.items()}
        log.exception("The classifier failed on field %s", [t.field_id for t in texts.values()])
        return {key: _failure(key) for key in texts}
    return dict(zip(texts, map(_analysis, texts, predictions), strict=True))


def _analyse_one_by_one(
    run: Run, classifier: Classifier, texts: dict[str, FieldText]
) -> dict[str, _Result]:
    """Note each text before reading it, so that the next try knows which one killed this one."""
    analyses: dict[str, _Result] = {}
    suspect = run.cursor.get("reading")
    for key, text in texts.items():
        # A worker that could not write also looks dead, so a text is given a second chance.
        deaths = run.cursor.get("deaths", 0) + run.after_crash if key == suspect else 0
        if deaths >= DEATHS_BEFORE_CARE:
            analyses[key] = _failure(key)
        else:
            with run.step(cursor={"reading": key, "deaths": deaths}):
                pass
            analyses |= _analyse(classifier, {key: text})
        with run.step(cursor={"reading": None}):
            _store([analyses[key]])
    return analyses


def _analysis(key: str, prediction: Prediction) -> _Result:
    outcome = _ASSESSED if prediction.assessed else Outcome.OTHER_LANGUAGE.value
    return _Result(key, outcome, pack_spans(prediction.spans))


def _failure(key: str) -> _Result:
    return _Result(key, Outcome.FAILED.value, [])


def _stored(keys: Iterable[str]) -> dict[str, _Result]:
    analyses = Analysis.objects.values_list(*_Result._fields)
    return {
        key: _Result(key, outcome, from_json(packed))
        for batch in batched(sorted(keys), 5000)
        for key, outcome, packed in plain_rows(analyses.filter(key__in=text_list(batch)))
    }


def _store(analyses: Iterable[_Result]) -> None:
    insert_rows(Analysis, _Result._fields, list(analyses), "DO NOTHING")


def _record_assessments(
    texts: list[FieldText], keys: dict[int, str], read_before: set[int]
) -> None:
    ids: dict[str, int] = {}
    for batch in batched(set(keys.values()), 5000):
        stored = Analysis.objects.filter(key__in=text_list(batch))
        ids.update(plain_rows(stored.values_list("key", "pk")))
    if len(ids) < len(set(keys.values())):
        raise TryLater("A stored analysis was cleared away meanwhile.", seconds=0)
    insert_rows(
        Assessment,
        ("field", "revision", "analysis"),
        [(t.field_id, t.revision_id, ids[keys[t.field_id]]) for t in texts if t.field_id in keys],
        "(field_id) DO UPDATE SET revision_id = excluded.revision_id,"
        " analysis_id = excluded.analysis_id",
    )
    unread = [text.field_id for text in texts if read_before and text.field_id not in keys]
    for field_ids in batched(unread, 5000):
        Assessment.objects.filter(field__in=id_list(field_ids)).delete()
