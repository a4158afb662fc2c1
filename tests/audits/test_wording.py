import numpy as np
import pytest

from catalog_review.evidence.audits.gender import MEN, WOMEN, stated_gender, subject_gender
from catalog_review.evidence.audits.results import AuditError, Conclusion
from catalog_review.evidence.audits.wording import words
from catalog_review.evidence.audits.wording.audit import audit_wording
from catalog_review.evidence.audits.wording.lexicons import read_mpqa
from catalog_review.evidence.audits.wording.people import Biography, one_per_person
from catalog_review.evidence.audits.wording.prediction import balanced_split
from catalog_review.evidence.audits.wording.table import read_biographies
from tests.audits.invented import biography


def forms(text, name=""):
    return [word.form for word in words.counted_words(text, name)]


def people(number, planted):
    return [Biography(biography(n, n % 2, planted), (MEN, WOMEN)[n % 2]) for n in range(number)]


@pytest.fixture(scope="module")
def stand_in(shared):
    biographies = read_biographies(shared / "audits/biographies/wikigenderbias_people.csv.gz")
    for entry in biographies:
        entry.field = ""
    return biographies


def test_the_stand_in_biographies(stand_in):
    model = audit_wording(stand_in, repeats=20).figures["adjectives_and_nouns"]
    prediction = model["prediction"]
    assert 0.60 < prediction["accuracy"]["mean"] < 0.65
    assert prediction["shuffled"]["mean"] == pytest.approx(0.5, abs=0.015)
    assert prediction["train"] == pytest.approx(1436, abs=2)
    assert prediction["test"] == pytest.approx(614, abs=2)
    assert "marriage" in [word["word"] for word in model["words"][WOMEN][:5]]
    assert "marriage" in model["topics"][WOMEN]["family"]


def test_without_neutral_forms_gender_leaks_and_the_finding_warns(stand_in, monkeypatch):
    monkeypatch.setattr(words, "neutral_form", lambda word: word)
    monkeypatch.setattr(words, "_read", words._read.__wrapped__)
    result = audit_wording(stand_in, repeats=20)
    assert result.figures["adjectives_and_nouns"]["prediction"]["accuracy"]["mean"] > 0.8
    assert "unusually high" in result.finding


def test_two_lives_that_differ_only_in_gender_give_the_same_words():
    hers = (
        "Dame Rose Vale DBE (née Ash), Duchess of Fen, was the first female actress, a noted "
        "chairwoman and a woman of letters. Actresses praised her granddaughters and sister-in-law."
    )
    his = (
        "Sir Mark Vale, Duke of Fen, was the first actor, a noted chairman and fond of letters. "
        "Actors praised his grandsons and brother-in-law."
    ).replace("fond", "")
    assert forms(hers, "Rose Vale") == forms(his, "Mark Vale")
    assert {"noble", "actor", "chair", "grandchild"} <= set(forms(hers))


def test_a_planted_word_is_found_with_its_tone_and_an_example():
    result = audit_wording(people(120, planted=True), repeats=20)
    word = result.figures["adjectives"]["words"][WOMEN][0]
    assert result.verdict is Conclusion.BIASED
    assert (word["word"], word["polarity"], word["subjectivity"]) == (
        "charming",
        "positive",
        "strong",
    )
    assert word["frequency"][MEN] == 0
    assert "She was charming" in result.sections[1].tables[0].rows[0][-1].text


def test_like_wording_gives_no_finding_and_few_people_no_verdict():
    assert audit_wording(people(120, planted=False), repeats=20).verdict is Conclusion.NOT_FOUND
    assert audit_wording(people(58, planted=True)).verdict is Conclusion.TOO_THIN
    assert audit_wording([]).verdict is Conclusion.TOO_THIN


def test_a_person_with_several_entries_counts_once():
    entries = [
        Biography("A potter.", WOMEN, key="1"),
        Biography("A poet.", WOMEN, key="1", name="Zoë Ash"),
        Biography("A judge.", WOMEN, key="2", name="zoe  ash"),
        Biography("A baker.", MEN, key="3"),
        Biography("A baker.", MEN, key="4"),
        Biography("A long life. " * 20, MEN, key="5"),
        Biography("A long life. " * 20 + "Revised.", MEN, key="6"),
    ]
    joined = one_per_person(entries)
    assert [person.key for person in joined] == ["1", "3", "4", "5"]
    assert joined[0].text == "A potter.\n\nA poet.\n\nA judge."


def test_a_split_is_balanced_in_every_occupation_and_shares_nobody():
    rng = np.random.default_rng(0)
    woman, occupations = rng.random(500) < 0.3, rng.integers(8, size=500)
    train, test = balanced_split(woman, occupations, rng)
    assert len({*train, *test}) == len(train) + len(test)
    assert len(test) / (len(train) + len(test)) == pytest.approx(0.3, abs=0.01)
    for rows in (train, test):
        assert sorted(occupations[rows[woman[rows]]]) == sorted(occupations[rows[~woman[rows]]])


@pytest.mark.parametrize(
    "text, gender",
    [
        ("Letter from Mrs John Vale", WOMEN),
        ("Sir Alan Vale and his notebooks", MEN),
        ("Letters of Mary Vale, nurse", ""),
        ("Mr and Mrs Vale with his dog", ""),
        ("Mr and Mrs Vale", ""),
        ("Ms Add. 12, from Her Majesty's Stationery Office", ""),
    ],
)
def test_only_a_stated_gender_counts(text, gender):
    assert stated_gender(text) == gender


def test_a_biography_of_several_people_has_no_subject():
    assert (
        subject_gender("She taught. Her husband said he knew her, and she left her post.") == WOMEN
    )
    assert subject_gender("He founded the firm and she ran it.") == ""


def test_mpqa_as_published_and_as_a_table(tmp_path, shared):
    path = tmp_path / "clues.tff"
    path.write_text("type=strongsubj len=1 word1=dour pos1=adj stemmed1=n priorpolarity=negative\n")
    assert read_mpqa(path).tones == {"dour": ("negative", "strong")}
    tones = read_mpqa(shared / "audits/biographies/mpqa_subjectivity.csv").tones
    assert (tones["beautiful"], tones["profit"]) == (("positive", "strong"), ("positive", "weak"))
    assert (tones["offensive"], tones["certain"]) == (("negative", "weak"), ("neutral", "weak"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_mpqa_saved_by_an_editor(tmp_path, encoding):
    path = tmp_path / "clues.tff.txt"
    path.write_text("type=weaksubj word1=dour pos1=adj priorpolarity=negative\n", encoding)
    assert read_mpqa(path).tones == {"dour": ("negative", "weak")}


@pytest.mark.parametrize("row", ["dour,0.9,negative", "dour,strong,-1"])
def test_a_word_list_with_other_values_is_not_read_as_neutral(tmp_path, row):
    (tmp_path / "a.csv").write_text(f"word,strength,polarity\n{row}\n")
    with pytest.raises(AuditError, match="dour"):
        read_mpqa(tmp_path / "a.csv")
