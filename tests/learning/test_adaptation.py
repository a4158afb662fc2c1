import json
import random

import numpy as np
import pytest
from django.db.models import Value
from django.db.models.functions import Concat

from catalog_review.flagging.analysis.active_model import activate, adopt_shipped_model
from catalog_review.flagging.analysis.models import ModelVersion, Status
from classifiers import store
from classifiers.contract import Description, Priority
from classifiers.corpus import Row
from classifiers.models.adaptation.adapter import (
    MOVED_DOWN,
    MOVED_UP,
    RAISED_HERE,
    Adapted,
    Adapter,
    Lesson,
)
from classifiers.models.adaptation.cases import Cases
from classifiers.models.adaptation.correction import Correction
from classifiers.models.adaptation.learning import Evidence, learn
from classifiers.models.adaptation.selection import choose
from classifiers.research.simulation import teach
from tests.factories import run_jobs
from tests.learning import fictional
from tests.learning.fictional import LETTERS, NAMES, PLAIN

SITTERS = [f"Studio portrait of an unrecorded sitter, plate {n}" for n in range(40)]


@pytest.fixture(scope="module")
def model():
    return store.load()


def titles(texts, fonds="A"):
    return [Description(text, "Title", fonds=fonds) for text in texts]


def evidence_of(model, answers, pool=()):
    decided = Cases.examined_by(model, titles(answers))
    given = [{"Omission": applies} for applies in answers.values()]
    return Evidence.of(decided, given, Cases.examined_by(model, titles(pool)))


def flagged(model, adapter, texts, fonds="A"):
    predictions = Adapted(model, adapter, "test").classify(titles(texts, fonds))
    return ["Omission" in prediction.codes for prediction in predictions]


def test_dismissals_stop_similar_flags_in_that_fonds_and_spare_other_fonds(model):
    adapter, _ = learn(evidence_of(model, dict.fromkeys(LETTERS[:20], False)), Adapter())
    assert all(flagged(model, Adapter(), LETTERS[20:]))
    assert not any(flagged(model, adapter, LETTERS[20:]))
    assert flagged(model, adapter, ["Diary of Mrs John Smith and his wife"], "B") == [True]


def test_a_missed_kind_is_raised_with_a_span_and_says_why(model):
    answers = dict.fromkeys(SITTERS[:30], True) | dict.fromkeys(PLAIN[:10], False)
    adapter, _ = learn(evidence_of(model, answers, PLAIN), Adapter())
    assert not any(flagged(model, Adapter(), SITTERS[30:]))
    assert not any(flagged(model, adapter, PLAIN[10:]))
    [prediction] = Adapted(model, adapter, "test").classify(titles(SITTERS[-1:]))
    [span] = [span for span in prediction.spans if span.code == "Omission"]
    assert span.end > span.start and span.reason.endswith(RAISED_HERE)
    assert span.priority == Priority.MEDIUM


@pytest.mark.parametrize(
    ("text", "shift", "priority", "note"),
    [
        (LETTERS[0], 2.0, Priority.HIGH, MOVED_UP),
        (LETTERS[0], 1.0, Priority.MEDIUM, ""),
        ("Portrait of Tom Reed and his wife", -1.5, Priority.MEDIUM, MOVED_DOWN),
        ("Letter from Mrs John Orde", 2.0, Priority.HIGH, ""),
    ],
)
def test_a_strong_lesson_moves_a_priority_one_step_and_says_so(model, text, shift, priority, note):
    row = Cases.examined_by(model, titles([text])).matrix
    lesson = Lesson(Correction(row.indices[:1], np.array([shift / row.data[0]])), {})

    [before], [after] = (
        [span for span in each.classify(titles([text]))[0].spans if span.code == "Omission"]
        for each in (model, Adapted(model, Adapter({"Omission": lesson}), "test"))
    )

    assert (after.priority, after.reason) == (priority, f"{before.reason} {note}".strip())


def test_agreeing_with_every_flag_does_not_flag_everything(model):
    adapter, _ = learn(evidence_of(model, dict.fromkeys(LETTERS, True), PLAIN), Adapter())
    assert not any(flagged(model, adapter, [*PLAIN, *SITTERS]))


def test_a_lesson_that_does_worse_on_held_out_decisions_never_takes_over(model):
    texts = [*LETTERS, *(f"Photograph of Dr {name}" for name in NAMES)]
    outcomes = []
    for seed in range(8):
        coin = random.Random(seed)
        noise = {text: coin.random() < 0.55 for text in texts}
        adapter, comparisons = learn(evidence_of(model, noise), Adapter())
        found = comparisons["Omission"]
        outcomes.append((found.new_errors > found.current_errors, bool(adapter.lessons)))
    assert (True, False) in outcomes
    assert (True, True) not in outcomes


def test_the_same_decisions_do_not_make_a_new_version(model):
    evidence = evidence_of(model, dict.fromkeys(LETTERS[:20], False))
    first, _ = learn(evidence, Adapter())
    stored = Adapter.from_json(json.loads(json.dumps(first.as_json())))
    second, comparisons = learn(evidence, stored)
    assert not comparisons["Omission"].takes_over
    assert second.version("base") == first.version("base")


def test_text_in_another_language_is_neither_asked_about_nor_assessed(model):
    french = Description("Lettre de Mr Ashley", "Title", "fre", "A")
    evidence = evidence_of(model, dict.fromkeys(LETTERS[:20], True))
    assert choose(Cases.examined_by(model, [french]), evidence) == []
    [prediction] = Adapted(model, learn(evidence, Adapter())[0], "test").classify([french])
    assert not prediction.assessed and not prediction.spans


def test_each_wording_is_asked_about_once(model):
    texts = [LETTERS[0], LETTERS[1], LETTERS[1], PLAIN[0]]
    chosen = choose(Cases.examined_by(model, titles(texts)), evidence_of(model, {LETTERS[0]: True}))
    assert sorted(np.array(texts)[chosen]) == [PLAIN[0], LETTERS[1]]


def test_teaching_reads_the_codes_of_the_asked_rows_only(model):
    def rows(coded):
        return [
            Row(text, "A", "Title", text, frozenset({"Omission"} if text in coded else ()))
            for text in (*LETTERS, *SITTERS, *PLAIN)
        ]

    taught, asked = teach(model, rows(set(SITTERS)), 25)
    assert len(asked) == 25 and taught.adapter.lessons
    flipped = set(SITTERS) ^ ({*LETTERS, *SITTERS, *PLAIN} - asked)
    again, asked_again = teach(model, rows(flipped), 25)
    assert (again.version, asked_again) == (taught.version, asked)


def test_a_new_release_keeps_what_the_local_model_learned(archivist):
    fonds = fictional.classified_fonds()
    fictional.decide_first(20, fonds, Status.DISMISSED, archivist)
    fictional.learn()
    waiting = fictional.omissions(fonds).filter(current=True, status=Status.OPEN)
    assert not waiting.exists()
    ModelVersion.objects.update(version=Concat(Value("old-"), "version"), base_version="old")
    adopt_shipped_model()
    run_jobs()
    active = ModelVersion.objects.get(active=True)
    assert active.adapter and active.base_version == store.shipped_version()
    assert not waiting.exists()
    activate(ModelVersion.objects.get(version=store.shipped_version()))
    run_jobs()
    assert waiting.exists()
