"""Cut many texts into one row of words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from classifiers.engine.lexicon import Lexicon
from classifiers.engine.words import EDGE, Word, WordClassifier

# The row has this many edges around each text, so that no model's feature reaches the next.
MARGIN = 3

_LETTERS = [character for character in map(chr, range(0x2000)) if character.isalpha()]
UPPER = "[" + "".join(filter(str.isupper, _LETTERS)) + "]"
LOWER = "[" + "".join(filter(str.islower, _LETTERS)) + "\u0300-\u036f]"
_MOST_WORDS_CACHED = 50_000


@dataclass(frozen=True)
class Tokens:
    distinct: list[Word]
    # For each position: which of the distinct words it is, and its offset in its own text.
    numbers: np.ndarray
    starts: np.ndarray
    # How many words each text has.
    lengths: np.ndarray


class Tokenizer:
    def __init__(self, lexicon: Lexicon, classifier: WordClassifier) -> None:
        any_of = lexicon.any_of
        capitalised = rf"{any_of('surname_prefix')}?{UPPER}{LOWER}+"
        # Every character falls in one piece, and a piece takes the spaces after it.
        self._piece = re.compile(
            rf"""(?:
              {any_of("joined_particle")}{capitalised}(?:-{capitalised})*   # d'Arcy-Núñez
            | {LOWER}+(?:-{LOWER}+)*                                      # son-in-law
            | (?={UPPER})(?:
                # Exports often lose a line break ("LondonSent"). It becomes an empty word.
                (?<={LOWER}|\]) | (?<={UPPER}{UPPER})(?=.{LOWER})
              | {any_of("abbreviation")}\.                                  # Mrs.
              | {any_of("mixed_case_degree")}\b\.?                          # Ph.D.
              | {UPPER}{LOWER}*\[{LOWER}+\]                              # J[ohn]
              | {capitalised}(?:-(?:{capitalised}|{LOWER}+))*              # Vice-Chair
              | (?:{UPPER}\.-?){{1,6}}(?:{UPPER}\b(?!['’]))?              # J.R.K
              | {UPPER}+(?!{LOWER})                                       # OBE
              )
            | \d+ | {any_of("possessive_ending")}\b | \[\?\] | \?\s?\] | [^\W\d_]+ | .
            )[ ]*""",
            re.VERBOSE | re.DOTALL,
        )
        self._describe = lru_cache(_MOST_WORDS_CACHED)(classifier.describe)

    def tokenize(self, sources: Sequence[str]) -> Tokens:
        margin: list[str | None] = [None] * MARGIN
        pieces, firsts = margin.copy(), []
        for source in sources:
            firsts.append(len(pieces))
            pieces += self._piece.findall(source) + margin
        # Only distinct pieces are handled one by one. Arrays spread the results over the row.
        numbering: dict[str | None, int] = defaultdict(count().__next__)
        numbers = np.fromiter(map(numbering.__getitem__, pieces), int, len(pieces))
        distinct = [EDGE if p is None else self._describe(p.rstrip(" ") or p) for p in numbering]
        widths = np.array([len(piece or "") for piece in numbering])[numbers]
        starts = np.cumsum(widths) - widths
        starts[MARGIN:] -= np.repeat(starts[firsts], np.diff([*firsts, len(pieces)]))
        is_kept = np.array([word.shape != "space" for word in distinct])[numbers]
        lengths = np.add.reduceat(is_kept, firsts, dtype=int) - MARGIN
        return Tokens(distinct, numbers[is_kept], starts[is_kept], lengths)
