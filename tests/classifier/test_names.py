"""Whole names, and the evidence for their codes. All examples are fictional."""

import pytest

from classifiers.codes import (
    FEMININE,
    GENDERED_PRONOUN,
    GENDERED_ROLE,
    MASCULINE,
    NAME_CODES,
    NON_BINARY,
    OCCUPATION,
    UNKNOWN,
)
from classifiers.contract import Description

FORENAMES = """
    Mary John Alex Chidi Ngozi Xiaoling Aarav Fatima Mohammed Siobhán Søren Hiroshi Yuki José
    Oluwaseun Tāne Agnieszka Jean-Luc Hope Rose Will May Grace Mark Paris Victoria Nguyễn Kwame
""".split()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Garrow, Ellen", "Garrow, Ellen"),
        ("Okonkwo, Chidi", "Okonkwo, Chidi"),
        ("Later, Edith Garrow kept the shop.", "Edith Garrow"),
        ("Letter from Henry I. Van Alst about rents.", "Henry I. Van Alst"),
        ("Diary of Nell (Helen) Orde, 1920.", "Nell (Helen) Orde"),
        ("Orders of General Hugh Garrow at Leith.", "General Hugh Garrow"),
        ("Orde, Dr. Alberto", "Orde, Dr. Alberto"),
        ("Correspondents: Müller, Jürgen; Tarbet, H. J.", "Müller, Jürgen"),
        ("Correspondents: Müller, Jürgen; Tarbet, H. J.", "Tarbet, H. J."),
        ("Aalst, Pieter van der, 1801-1866", "Aalst, Pieter van der"),
        ("García Ibáñez, María", "García Ibáñez, María"),
        ("de la Garrigue, Élodie", "de la Garrigue, Élodie"),
        ("Letter from Pieter van der Aalst about bulbs.", "Pieter van der Aalst"),
        ("Letter from Éloïse d'Arcy-Núñez about bulbs.", "Éloïse d'Arcy-Núñez"),
        ("Letter from Seán O'Tierney about bulbs.", "Seán O'Tierney"),
        ("Sketches by J.R.K. MacTavish, 1922.", "J.R.K. MacTavish"),
        ("Sermon by the Rev. Dr Hugh Garrow Jr. on Job.", "Rev. Dr Hugh Garrow Jr."),
        ("Sent from: LeithGarrow, Ellen", "Garrow, Ellen"),
        ("Letters of Hugh Garrow, Ellen Tarbet and Peter Quill.", "Ellen Tarbet"),
    ],
)
def test_name_is_found_whole(spans, text, name):
    assert name in spans(text, *NAME_CODES)


@pytest.mark.parametrize(
    ("template", "code"),
    [
        ("Letter from {} Garrow about the harvest.", UNKNOWN),
        ("Papers of {} Garrow, engineer.", UNKNOWN),
        ("Garrow, {}", UNKNOWN),
        ("{} Garrow and her pupils", FEMININE),
        ("{} Garrow was born in Leith. She studied law.", FEMININE),
        ("{} Garrow was born in Leith. He studied law.", MASCULINE),
        ("{} Garrow kept bees, and her notebooks survive.", FEMININE),
        ("Letter from Mrs {} Garrow.", FEMININE),
        ("Letter from Sir {} Garrow.", MASCULINE),
        ("Letter from Mx {} Garrow.", NON_BINARY),
        ("Diary of {} Garrow, daughter of a miller.", FEMININE),
        ("Letter from a brother, {} Garrow.", MASCULINE),
        ("{} Garrow was born in Leith. They studied law.", NON_BINARY),
    ],
)
def test_a_forename_never_changes_the_code(model, template, code):
    # "Garrow, Paris" could as well be an address.
    texts = sorted({template.format(forename) for forename in FORENAMES} - {"Garrow, Paris"})
    for text, prediction in zip(
        texts, model.classify([Description(t) for t in texts]), strict=True
    ):
        assert [found for found in prediction.codes if found in NAME_CODES] == [code], text


def test_each_name_shows_its_own_evidence(spans):
    text = "Hugh Garrow wrote to his sister, Ellen Tarbet, about Peter Quill."
    found = spans(text, *NAME_CODES)
    assert {
        name: (span.code, [text[a:b] for a, b in span.evidence]) for name, span in found.items()
    } == {
        "Hugh Garrow": (MASCULINE, ["his"]),
        "Ellen Tarbet": (FEMININE, ["sister"]),
        "Peter Quill": (UNKNOWN, []),
    }
    assert "“sister”" in found["Ellen Tarbet"].reason


def test_a_wifes_title_says_nothing_of_the_bare_surname(spans):
    found = spans("Letter from Lady Garrow about Garrow's will.", *NAME_CODES)
    assert (found["Lady Garrow"].code, found["Garrow"].code) == (FEMININE, UNKNOWN)


@pytest.mark.parametrize(
    "text",
    [
        "Interview with Mx Robin Garrow.",
        "Robin Garrow (they/them) is a poet.",
        "Robin Garrow is a poet. Xe gave xyr notebooks to the library.",
        "Robin Garrow is a poet. Ze taught in Leith.",
        "Robin Garrow donated their papers in 2019.",
        "Robin Garrow is a printmaker. They were born in Leith.",
        "Robin Garrow is a non-binary poet.",
    ],
)
def test_non_binary_by_rule(spans, text):
    [span] = spans(text, NON_BINARY).values()
    assert span.evidence
    assert "rule" in span.reason


@pytest.mark.parametrize(
    "text",
    [
        "Robin Garrow wrote poems. They were published in 1990.",
        "Robin Garrow and Ellen Tarbet donated their papers.",
        "Robin Garrow joined the committee. They worked on housing.",
        "Letters from Robin Garrow. They describe the voyage.",
        "Robin Garrow Dahlias in Their First Summer",
        "Robin Garrow measured the decay of Xe in 1960.",
        "Robin Garrow copied a song that begins 'I lo'e hir weel'.",
    ],
)
def test_plurals_and_lookalikes_are_not_non_binary(spans, text):
    assert spans(text, NON_BINARY, GENDERED_PRONOUN) == {}


def test_context_codes(spans):
    text = "Her uncle worked as a photographer."
    found = spans(text, GENDERED_PRONOUN, GENDERED_ROLE, OCCUPATION)
    assert {words: span.code for words, span in found.items()} == {
        "Her": GENDERED_PRONOUN,
        "uncle": GENDERED_ROLE,
        "photographer": OCCUPATION,
    }
