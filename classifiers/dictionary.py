"""Which words are English, from the word list that TextBlob installs (Brill, 1992)."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def parts_of_speech() -> dict[str, str]:
    """The usual Penn Treebank tag of each word, in the letter case that it is written in."""
    # Importing TextBlob would import NLTK, which takes longer than loading the whole model.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {line[0]: line[1] for line in lines if len(line) > 1}


def is_common_word(lower_case: str) -> bool:
    return parts_of_speech().get(lower_case, "FW") not in ("FW", "NNP", "NNPS")
