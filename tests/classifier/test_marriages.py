from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers import store
from classifiers.contract import Description
from classifiers.engine.marriages import Marriages
from classifiers.engine.referents import Referent
from classifiers.languages import ENGLISH

JOHN = Referent("John Orde")
model = cache(store.load)


def read(text, subject=None, is_biography=False):
    (prediction,) = model(None).classify([Description(text, language="en")])
    return Marriages(ENGLISH, text, prediction.spans, subject, is_biography)


def couples(*arguments):
    return [(found.wife, found.husband) for found in read(*arguments).stated()]


@pytest.mark.parametrize(
    ("text", "wife"),
    [
        ("John Orde was born in 1840. In 1870 he married Edith Garrow of Leith.", "Edith Garrow"),
        ("John Orde was a grocer. He worked for Hugh Vane. He married Miss Ida Pim.", "Ida Pim"),
        ("John Orde wrote to Edith Garrow, whom he later married.", "Edith Garrow"),
        ("Edith Garrow was born in Leith. She married John Orde in 1870.", "Edith Garrow"),
        ("Letters of John Orde and his wife Edith.", "Edith"),
        ("Letters to John Orde from his second wife, the painter Ida de Vane.", "Ida de Vane"),
        ("Diary of John Orde's widow, Edith (Garrow) Orde.", "Edith (Garrow) Orde"),
        ("Portrait Of Edith Orde, first wife of Captain John Orde.", "Edith Orde"),
        ("Orde, Edith, 1850-1920 (wife of John Orde)", "Edith Orde"),
        ("Orde, Edith (Mrs. John), 1901", "Edith Orde"),
        ("Garrow, Edith (Mrs. John Orde)", "Edith Garrow"),
        ("Later, Edith Garrow (Mrs John Orde) kept the shop.", "Edith Garrow"),
        ("Card from Edith (Mrs. John) Orde.", "Edith Orde"),
        ("Diary of Mrs John Orde (Edith Garrow).", "Edith Garrow"),
        ("Diary of Mrs John Orde, née Edith Garrow.", "Edith Garrow"),
        ("Gift of Mrs. John (Edith) Orde.", "Edith Orde"),
        ("Gift of Mrs. John (Oyindamola) Orde.", "Oyindamola Orde"),
        ("Orde, Mrs. John [Edith Garrow]", "Edith Garrow"),
        ("Orde, Mrs. John (Oyindamolu)", "Oyindamolu"),
        ("Orde, Edith [Mrs. John]", "Edith Orde"),
        ("Edith Orde (née Garrow), who signed business letters as Mrs John Orde", "Edith Orde"),
        ("Edith Garrow, better known as Mrs John Orde", "Edith Garrow"),
        ("In 1870 Edith Garrow became Mrs John Orde.", "Edith Garrow"),
        ("Mrs John Orde, the former Edith Garrow", "Edith Garrow"),
        ("Mrs John Orde (Miss Edith Garrow)", "Edith Garrow"),
        ("Letters of John Orde to his wife, the former Edith Garrow.", "Edith Garrow"),
        ("In 1870 John Orde took as his wife Edith Garrow.", "Edith Garrow"),
    ],
)
def test_the_forms_that_give_her_name(text, wife):
    assert couples(text) == [(wife, "John Orde")]
    assert all(found.roles_stated for found in read(text).stated())


@pytest.mark.parametrize(
    "text",
    [
        "John Orde married Hugh Garrow's sister.",
        "John Orde was married by Hugh Garrow.",
        "John Orde married in Edinburgh.",
        "John Orde married a daughter of farmer Hugh Garrow.",
        "View from the Married Quarters.",
        "Gift of Mrs. John Orde, the widow of John Orde.",
        "Letter from Mrs John Orde (Edinburgh).",
        "Garden Party (Mrs John Orde)",
        "Little Tammas Garrow (Lady Barnard)",
        "Gift of Mrs. Edith (John) Orde.",
        "Gift of Mrs. Morvoth (Garrow) Orde.",
        "Prints of Hugh Garrow, his wife, and his piano.",
        "Letter from the daughter of Hugh Garrow, wife of John Orde.",
        "John Orde had two children. His son John married Ida Pim.",
        "Letters of Hugh Garrow to Peter Wilson about his wife Edith.",
    ],
)
def test_no_name_is_made_up(text):
    assert couples(text, JOHN) == []


def test_a_forename_does_not_say_who_the_wife_is():
    found = read("Edith Garrow married John Orde.").stated()
    assert {(one.wife, one.roles_stated) for one in found} == {
        ("Edith Garrow", False),
        ("John Orde", False),
    }


def test_both_wives_are_found():
    text = "John Orde was a grocer. He married firstly Edith Garrow and secondly, in 1890, Ida Pim."
    assert couples(text) == [("Edith Garrow", "John Orde"), ("Ida Pim", "John Orde")]


def test_a_chronology_is_about_the_subject_and_dates_its_lines():
    text = "1869 Moved to Leith\n\n1870 Opened a shop\n\nMarried Edith Garrow\n\n1880 Died"
    first, _ = read(text, JOHN, True).stated()
    assert {first.wife, first.husband, first.years} == {"Edith Garrow", "John Orde", (1870,)}
    assert couples(text, None, True) == []


def test_whose_wife_is_unnamed():
    text = "Letters to his wife. Photograph of Hugh Garrow and his wife."
    marriages = read(text, JOHN)
    places = text.index("his wife"), text.rindex("his wife")
    assert [marriages.husband_of(at, at + 8) for at in places] == ["John Orde", "Hugh Garrow"]


WORDS = "Mrs Mrs. John Orde Edith ( ) [ ] , . 's his her wife husband of married he Dr 1900 \n O' É"


@settings(deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
def test_every_word_of_a_name_is_in_the_text(words):
    text = " ".join(words).replace("( ", "(").replace(" )", ")").replace(" ,", ",")
    for found in read(text).stated():
        assert all(word in text for word in found.wife.split())
