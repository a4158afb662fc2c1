"""Cut many texts into one row of words, with their offsets."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from classifiers.default.words import Word, describe, recall

# Enough empty words between texts that no feature reaches from one to the next.
MARGIN = 3

_LETTERS = [character for character in map(chr, range(0x2000)) if character.isalpha()]
_UPPER = "[" + "".join(filter(str.isupper, _LETTERS)) + "]"
_LOWER = "[" + "".join(filter(str.islower, _LETTERS)) + "\u0300-\u036f]"
_ABBREVIATIONS = (
    "Mrs|Mr|Ms|Mx|Messrs|Mme|Mlle|Dr|Prof|Revd|Rev|Hon|Rt|Capt|Col|Gen|Lt|Sgt|Fr|St|Mt|Ft|Esq|Jr|"
    "Sr|Bros|Co|Inc|Wm|Geo|Chas|Thos|Jas|Jno|Robt"
)
_CAPITALISED = rf"(?:Ma?c|D[eiu]|L[ae]|Fitz|[OD]['’])?{_UPPER}{_LOWER}+"
# Every character falls in one piece, and a piece takes the spaces after it.
_PIECE = re.compile(
    rf"""(?:
      [a-z]++(?=[ ,.;:]) | [,;:.()]
    | (?:[dl]['’]|[ae]l-){_CAPITALISED}(?:-{_CAPITALISED})*
    | {_LOWER}+(?:-{_LOWER}+)*
    | (?={_UPPER})(?:
        # Exports often lose the break between lines ("LondonSent"). It becomes an empty word.
        (?<={_LOWER}|\]) | (?<={_UPPER}{_UPPER})(?=.{_LOWER})
      | (?:{_ABBREVIATIONS})\.
      | (?:[BM]\.?(?:Sc|Ed|Ch|Litt|Phil|Mus)|Ch\.?B|Ph\.?D|LL\.[BDM])\b\.?
      | {_UPPER}{_LOWER}*\[{_LOWER}+\]
      | {_CAPITALISED}(?:-(?:{_CAPITALISED}|{_LOWER}+))*
      | (?:{_UPPER}\.-?){{1,6}}(?:{_UPPER}\b(?!['’]))?
      | {_UPPER}+(?!{_LOWER})
      )
    | \d+ | ['’]s\b | \[\?\] | \?\s?\] | [^\W\d_]+ | .
    )[ ]*""",
    re.VERBOSE | re.DOTALL,
)
_MONTH_AS_FORENAME = re.compile(r"(?<![dC])M(?=I*p*[NF])|(?<=[TF])M(?!d)|(?<=N,)M(?!,?d)")
_GAP = [""] * MARGIN


@dataclass(frozen=True)
class Tokens:
    distinct: list[Word]
    # For each place in the row: which distinct word it is, and its start and end in its own text.
    numbers: np.ndarray
    bounds: np.ndarray
    # How many words each text has.
    lengths: np.ndarray

    @property
    def letters(self) -> str:
        alphabet = "".join([word.letter for word in self.distinct]).encode()
        return np.frombuffer(alphabet, np.uint8)[self.numbers].tobytes().decode()


def tokenize(texts: Sequence[str]) -> Tokens:
    pieces = _GAP.copy()
    firsts = []
    for text in texts:
        firsts.append(len(pieces))
        pieces += _PIECE.findall(text)
        pieces += _GAP
    numbering: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(numbering.__getitem__, pieces), np.intp, len(pieces))
    distinct = list(map(recall, numbering))

    widths = np.fromiter(map(len, numbering), np.intp)[numbers]
    starts = np.cumsum(widths) - widths
    starts[MARGIN:] -= np.repeat(starts[firsts], np.diff([*firsts, len(pieces)]))
    ends = starts + np.array([len(word.text) for word in distinct])[numbers]
    is_word = np.array([word.letter != " " for word in distinct])[numbers]
    lengths = np.add.reduceat(is_word, firsts, dtype=np.intp) - MARGIN
    bounds = np.stack([starts[is_word], ends[is_word]], axis=1).ravel()
    tokens = Tokens(distinct, numbers[is_word], bounds, lengths)
    _settle_months(tokens)
    return tokens


def _settle_months(tokens: Tokens) -> None:
    """May is a forename beside a surname, and a month elsewhere."""
    letters = tokens.letters
    for found in re.finditer("M", letters):
        at = found.start()
        letter = "F" if _MONTH_AS_FORENAME.match(letters, at) else "K"
        tokens.distinct.append(describe(tokens.distinct[tokens.numbers[at]].text, letter))
        tokens.numbers[at] = len(tokens.distinct) - 1
