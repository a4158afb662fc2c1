from dataclasses import replace

import pytest

from classifiers import store
from classifiers.contract import ModelError, Prediction, Span
from classifiers.corpus import Phrase, Row, read_corpus
from classifiers.research import evaluation


def row(number, codes="", fonds="A", repeat=False):
    return Row(str(number), fonds, "Title", f"Text {number}", frozenset(codes.split()), repeat)


def test_a_repeat_counts_for_omission_but_not_for_the_span_codes():
    rows = [row(1, "Omission Unknown"), row(2, "Omission"), row(3, repeat=True), row(4)]
    both = frozenset({"Omission", "Unknown"})
    predicted = {"1": both, "2": frozenset(), "3": both, "4": both}
    omission = evaluation.tally(rows, predicted, "Omission")
    assert omission == evaluation.Tally(correct=1, extra=2, missed=1)
    assert (omission.precision, omission.recall, omission.f1) == (1 / 3, 0.5, 0.4)
    assert evaluation.tally(rows, predicted, "Unknown") == evaluation.Tally(1, 1, 0)


def test_small_and_clean_fonds_are_reported_apart():
    rows = [row(n, fonds="Clean") for n in range(100)] + [row(100, "Omission", "Small")]
    predicted = {r.id: frozenset({"Omission"} if int(r.id) > 97 else ()) for r in rows}
    summary = evaluation.summarise(rows, predicted)
    assert summary["codes"]["Omission"]["f1"] == 0.5
    assert summary["small_fonds"]["codes"]["Omission"]["f1"] == 1
    assert summary["clean_fonds"] == {"Clean": {"descriptions": 100, "flagged": 2}}


@pytest.mark.parametrize("folds", evaluation.FOLDS)
def test_a_model_that_only_remembers_its_training_rows_finds_nothing(fictional_corpus, folds):
    class Memory:
        def __init__(self, corpus):
            self.codes = {row.text: row.codes for row in corpus.rows}

        def classify(self, descriptions):
            recalled = (self.codes.get(description.text, ()) for description in descriptions)
            return [Prediction(tuple(Span(c, 0, 1, "") for c in codes)) for codes in recalled]

    assert any(evaluation.predict(Memory(fictional_corpus), fictional_corpus.rows).values())
    predicted = evaluation.cross_validate(fictional_corpus, folds, Memory)
    assert predicted == {evaluation.WHOLE: {row.id: frozenset() for row in fictional_corpus.rows}}


def test_rules_alone_use_nothing_trained_and_the_crf_adds_names():
    texts = [
        "Letter from Mrs John Orde.",
        "Notes on a meeting with Garrow.",
        "Briefe von Mrs Orde an ihren Sohn",
    ]
    rows = [Row(str(n), "A", "Title", text, frozenset()) for n, text in enumerate(texts)]

    def omissions(model, with_crf):
        predicted = evaluation.predict_by_rules(model, rows, with_crf)
        return ["Omission" in predicted[row.id] for row in rows]

    no_svms = replace(store.load(), svms=None)
    assert omissions(no_svms, with_crf=True) == [True, True, False]
    assert omissions(replace(no_svms, tagger=None, crf=None), with_crf=False) == [
        True,
        False,
        False,
    ]


def test_a_row_without_a_fold_is_refused(fictional_corpus):
    rows = [*fictional_corpus.rows, replace(fictional_corpus.rows[0], id="x", fonds_fold="")]
    with pytest.raises(ModelError, match="Description x has no value in the column fonds_fold"):
        evaluation.splits(fictional_corpus.subset(rows), "fonds")


def test_phrases_beside_the_corpus_are_read(tmp_path):
    (tmp_path / "corpus.csv").write_text("text,codes\nHis wife,omission; Gendered Role\n")
    (tmp_path / "coded_phrases.csv").write_text("code,text,count\nOmission,his wife,3\n")
    corpus = read_corpus(tmp_path / "corpus.csv")
    assert corpus.rows[0].codes == {"Omission", "Gendered Role"}
    assert corpus.phrases == (Phrase("Omission", "his wife", 3),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text\nA note\n", "no column named codes"),
        ("text,codes\n", "holds no descriptions"),
        ("text,codes\nA note,Omision\n", "“Omision” is not a code"),
        ("id,text,codes\n1,A,\n1,B,\n", "id 1 more than once"),
        ("text,codes,repeat\nA,,perhaps\n", "Write 0 or 1"),
    ],
)
def test_a_faulty_corpus_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "corpus.csv").write_text(content)
    with pytest.raises(ModelError, match=cause):
        read_corpus(tmp_path / "corpus.csv")
