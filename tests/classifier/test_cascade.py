from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers import store
from classifiers.codes import BIAS_CODES, GENDERED_ROLE, MASCULINE, OMISSION, STEREOTYPE, UNKNOWN
from classifiers.contract import FEATURE_SPACE, Description, ModelError
from classifiers.corpus import Corpus, Phrase, Row, read_corpus
from classifiers.kinds import KINDS
from classifiers.models.crf import Crf
from classifiers.models.training.cascade import train_cascade
from classifiers.research.evaluation import predict, tally
from classifiers.research.span_labels import derive_spans

PIECES = """Mrs Sir Duke of and his her their they wife son father man women chairman married whom
    he had Garrow Ellen John J. van St. III 's , . ; ( ) [ ] [?] photograph standing knighted a the
    was born each reader must family et al pretty girl Mx xe M.A. é İ 1901 - "
""".split()
TEXTS = st.lists(
    st.tuples(st.sampled_from(PIECES) | st.text(max_size=3), st.sampled_from([" ", " ", "", "\n"])),
    max_size=14,
).map(lambda pairs: "".join(piece + gap for piece, gap in pairs))


@pytest.fixture(scope="module")
def corpus(shared):
    return read_corpus(shared / "corpus" / "descriptions.csv")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_any_text_gets_sound_spans_whatever_else_is_in_the_batch(model, texts):
    descriptions = [Description(text) for text in texts]
    predictions = model.classify(descriptions)
    for description, prediction in zip(descriptions, predictions, strict=True):
        [examined] = model.examine([description])
        assert examined.prediction == prediction
        assert all(0 <= feature < FEATURE_SPACE for feature in examined.features)
        for code in BIAS_CODES:
            assert (examined.margins[code] > 0) == (code in prediction.codes)
        for span in prediction.spans:
            assert 0 <= span.start < span.end <= len(description.text)
            assert span.reason
            assert span.code not in BIAS_CODES or span.code in KINDS[span.kind].codes


def test_a_very_long_description_is_read_to_its_end(spans):
    text = "The ledgers record rents and repairs. " * 2700 + "Kept by Mrs John Tarbet."
    assert spans(text, OMISSION)["Mrs John Tarbet"].start > 100_000


def test_threads_share_a_model(model):
    batches = [[Description(f"Letter {n} from Mrs Garrow to his wife.")] * 20 for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.classify, batches)) == [model.classify(b) for b in batches]


def test_an_unflagged_text_still_has_words_to_point_at(model):
    [examined] = model.examine([Description("Ledger of rents and repairs.")])
    assert examined.prediction.codes == []
    assert {examined.candidates[code][0].kind for code in BIAS_CODES} == {"weighted-words"}


def test_decoding_finds_the_best_path_of_every_run():
    random = np.random.default_rng(0)
    scores, transitions = random.normal(size=(9, 3)), random.normal(size=(3, 3))

    def best(run):
        def total(path):
            return run[range(len(run)), path].sum() + transitions[path[:-1], path[1:]].sum()

        return max(map(np.array, product(range(3), repeat=len(run))), key=total).tolist()

    decoded = Crf(np.zeros(0), transitions).decode(scores, np.isin(range(9), (0, 4, 5)))
    assert decoded.tolist() == best(scores[:4]) + best(scores[4:5]) + best(scores[5:])


def test_training_on_a_sample_without_phrases_learns_and_saves(corpus, tmp_path):
    trained = train_cascade(Corpus(corpus.rows[::20]))
    held_out = corpus.rows[1::20]
    predicted = predict(trained, held_out)
    assert tally(held_out, predicted, OMISSION).f1 > 0.65
    assert tally(held_out, predicted, STEREOTYPE).f1 > 0.7
    trained.save(tmp_path / "model")
    loaded = store.load(tmp_path / "model")
    assert loaded.version == trained.version
    assert predict(loaded, held_out) == predicted


def test_training_where_no_code_occurs():
    rows = tuple(Row(str(n), "", "Title", f"ledger {n}", frozenset()) for n in range(12))
    assert train_cascade(Corpus(rows)).classify([Description("ledger 3")])[0].codes == []
    with pytest.raises(ModelError, match="at least 10"):
        train_cascade(Corpus(rows[:3]))


def test_spans_are_derived_only_for_the_codes_that_a_row_has():
    text = "Letter from Sir Hugh Garrow to Ellen Tarbet and his wife."
    row = Row("1", "F", "Title", text, frozenset({MASCULINE, UNKNOWN, OMISSION, GENDERED_ROLE}))
    phrases = (Phrase(OMISSION, "his wife", 1), Phrase(GENDERED_ROLE, "Sir", 1))
    coded, uncoded = derive_spans(Corpus((row, replace(row, id="2", codes=frozenset())), phrases))
    assert {(code, text[start:end]) for code, start, end in coded} == {
        (GENDERED_ROLE, "Sir"),
        (MASCULINE, "Sir Hugh Garrow"),
        (UNKNOWN, "Ellen Tarbet"),
        (OMISSION, "his wife"),
    }
    assert uncoded == []
