"""Cut many texts into one row of words, with their offsets."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from classifiers.default.words import CHARACTER, LENGTH, Word, columns_of, describe, recall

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
      # The commonest pieces come first, in their simplest forms.
      [a-z]++(?=[ ,.;:A-Z]) | [,;:.()] | [A-Z](?<![\w\]].)[a-z]++(?=[ ,;:]) | [0-9]++(?!\d)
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
    """The row of words, in each of the forms in which it is read."""

    words: list[Word]
    lowers: list[str]
    letters: str
    columns: np.ndarray
    # The start and the end of each word in its own text, in turn.
    bounds: np.ndarray
    # How many words each text has.
    lengths: np.ndarray


def tokenize(texts: Sequence[str]) -> Tokens:
    pieces = _GAP.copy()
    firsts = []
    for text in texts:
        firsts.append(len(pieces))
        pieces += _PIECE.findall(text)
        pieces += _GAP
    # Only distinct pieces are handled one by one. Arrays spread the results over the row.
    numbering: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(numbering.__getitem__, pieces), np.intp, len(pieces))
    distinct = list(map(recall, numbering))
    table = columns_of(distinct)

    widths = np.fromiter(map(len, numbering), np.intp)[numbers]
    starts = np.cumsum(widths) - widths
    starts[MARGIN:] -= np.repeat(starts[firsts], np.diff([*firsts, len(pieces)]))
    is_word = (table[CHARACTER] != ord(" "))[numbers]
    lengths = np.add.reduceat(is_word, firsts, dtype=np.intp) - MARGIN
    numbers, starts = numbers[is_word], starts[is_word]

    words = np.fromiter(distinct, object)[numbers].tolist()
    lowers = np.fromiter([word.lower for word in distinct], object)[numbers].tolist()
    columns = table.take(numbers, axis=1)
    letters = _letters(columns)
    # May is a forename beside a surname, and a month elsewhere.
    for at in np.flatnonzero(columns[CHARACTER] == ord("M")).tolist():
        words[at] = describe(words[at].text, "F" if _MONTH_AS_FORENAME.match(letters, at) else "K")
        columns[:, at : at + 1] = columns_of([words[at]])
    bounds = np.stack([starts, starts + columns[LENGTH]], axis=1).ravel()
    return Tokens(words, lowers, _letters(columns), columns, bounds, lengths)


def _letters(columns: np.ndarray) -> str:
    return columns[CHARACTER].astype(np.uint8).tobytes().decode()
