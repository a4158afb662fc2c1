import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers import store
from classifiers.contract import Description, Span
from classifiers.corpus import read_corpus
from classifiers.recipes import codes_given_by, trainer
from classifiers.research import evaluation
from classifiers.research.paper import STAGES
from classifiers.research.paper.tokens import Tokenizer
from classifiers.research.paper.training import Training, _Stage

UNSEEN = [
    Description("Letter from Mrs Ingleby about the harvest."),
    Description("Sir Hugh Ingleby kept his diary as chairman."),
    Description("Accounts of the Ingleby estate."),
    Description(""),
]


@pytest.fixture(scope="module")
def models(fictional_corpus):
    training = Training(fictional_corpus)
    return {recipe: training.model(recipe) for recipe in STAGES}


@pytest.mark.parametrize("recipe", STAGES)
def test_a_recipe_gives_the_codes_of_its_own_stages(models, recipe):
    letter, diary, accounts, _ = models[recipe].classify(UNSEEN)
    assert "Omission" in letter.codes
    assert "Omission" not in accounts.codes
    assert ("Gendered Pronoun" in diary.codes) == (recipe in ("cascade1", "cascade2"))
    assert ("Feminine" in letter.codes) == (recipe in ("cascade1", "cascade3"))
    assert {*letter.codes, *diary.codes} <= set(codes_given_by(recipe))


def test_spans_point_at_the_words(models):
    spans = models["cascade1"].classify(UNSEEN)[1].spans
    words = {span.code: UNSEEN[1].text[span.start : span.end] for span in spans}
    assert (words["Gendered Pronoun"], words["Generalization"]) == ("his", "chairman")


@pytest.mark.parametrize("recipe", ["baseline", "cascade1"])
def test_a_saved_model_classifies_as_before(models, recipe, tmp_path):
    models[recipe].save(tmp_path / "model")
    loaded = store.load(tmp_path / "model")
    assert loaded.version.startswith(recipe)
    assert loaded.classify(UNSEEN) == models[recipe].classify(UNSEEN)


def test_no_row_is_tagged_for_the_next_stage_by_a_model_that_trained_on_it(fictional_corpus):
    stage = _Stage(
        fictional_corpus,
        fit=set,
        tag=lambda seen, rows: [
            [Span("seen" if row in seen else "unseen", 0, 1, "")] for row in rows
        ],
    )
    assert {spans[0].code for spans in stage.out_of_fold} == {"unseen"}
    assert len(stage.tagger) == len(fictional_corpus.rows)


@given(st.text(alphabet="ab İ.,'\"`“(\n-", max_size=40))
def test_tokens_keep_their_order_and_cover_every_letter(text):
    sentences = Tokenizer.train(["A fictional note."]).sentences(text)
    tokens = [token for sentence in sentences for token in sentence]
    edges = [edge for token in tokens for edge in (token.start, token.end)]
    assert edges == sorted(edges)
    covered = "".join(text[token.start : token.end] for token in tokens)
    assert [*filter(str.isalpha, covered)] == [*filter(str.isalpha, text)]


def test_the_baseline_reproduces_the_authors_figures(shared):
    corpus = read_corpus(shared / "corpus" / "descriptions.csv")
    predicted = evaluation.cross_validate(corpus, "paper", trainer("baseline"))[evaluation.WHOLE]
    for code, reference in {"Omission": 0.667, "Stereotype": 0.855}.items():
        f1 = evaluation.tally(corpus.rows, predicted, code).f1
        assert f1 == pytest.approx(reference, abs=0.02)
