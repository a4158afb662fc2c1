import itertools

import pytest

from classifiers.corpus import Corpus, Phrase, Row

SURNAMES = ["Abernet", "Bolwin", "Carrick", "Dunmore", "Elphin", "Farrow", "Garvie", "Hollis"]
# Fictional descriptions and their codes.
PATTERNS = {
    "Letter from Mrs {} about the harvest.": "Omission;Feminine;Gendered Role",
    "Photograph of a man beside the mill at {}.": "Stereotype;Gendered Role",
    "Notes by Alex {}, surveyor.": "Unknown;Occupation",
    "Sir Hugh {} kept his diary as chairman.": "Masculine;Gendered Pronoun;Generalization",
    "Accounts of the {} estate.": "",
}


@pytest.fixture(scope="session")
def fictional_corpus():
    rows = [
        Row(
            id=str(number),
            fonds=surname,
            field="Scope and Contents",
            text=pattern.format(surname),
            codes=frozenset(codes.split(";")) - {""},
            paper_fold=str(number % 3),
            fonds_fold=str(SURNAMES.index(surname) % 2),
        )
        for number, (surname, (pattern, codes)) in enumerate(
            itertools.product(SURNAMES, PATTERNS.items())
        )
    ]
    phrases = [("Gendered Role", "Mrs"), ("Gendered Role", "man"), ("Generalization", "chairman")]
    return Corpus(tuple(rows), tuple(Phrase(code, text, 8) for code, text in phrases))
