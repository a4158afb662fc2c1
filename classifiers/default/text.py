"""Descriptions cut into words, one by one for the rules and side by side for the models."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np

from classifiers.contract import Description
from classifiers.default.words import COLUMNS, FUNCTION_TAGS, Word, describe

_LETTERS = [character for character in map(chr, range(0x2000)) if character.isalpha()]
_UPPER = "[" + "".join(filter(str.isupper, _LETTERS)) + "]"
_LOWER = "[" + "".join(filter(str.islower, _LETTERS)) + "\u0300-\u036f]"
_ABBREVIATIONS = (
    "Mrs|Mr|Ms|Mx|Messrs|Mme|Mlle|Dr|Prof|Revd|Rev|Hon|Rt|Capt|Col|Gen|Lt|Sgt|Fr|St|Mt|Ft|Esq|Jr|"
    "Sr|Bros|Co|Inc|Wm|Geo|Chas|Thos|Jas|Jno|Robt"
)
_CAPITALISED = rf"(?:Ma?c|D[eiu]|L[ae]|Fitz|[OD]['’])?{_UPPER}{_LOWER}+"
_TOKEN = re.compile(
    rf"""(?![ ])(
      [,;:.()]
    | (?:[dl]['’]|[ae]l-){_CAPITALISED}(?:-{_CAPITALISED})*
    | {_LOWER}+(?:-{_LOWER}+)*
    # Exports often lose the break between lines ("LondonSent"). It becomes an empty word.
    | (?<={_LOWER}|\])(?={_UPPER}) | (?<={_UPPER}{_UPPER})(?={_UPPER}{_LOWER})
    | (?={_UPPER})(?:
        (?:{_ABBREVIATIONS})\.
      | (?:[BM]\.?(?:Sc|Ed|Ch|Litt|Phil|Mus)|Ch\.?B|Ph\.?D|LL\.[BDM])\b\.?
      | {_UPPER}{_LOWER}*\[{_LOWER}+\]
      | {_CAPITALISED}(?:-(?:{_CAPITALISED}|{_LOWER}+))*
      | (?:{_UPPER}\.-?){{1,6}}(?:{_UPPER}\b(?!['’]))?
      | {_UPPER}+(?!{_LOWER})
      )
    | \d+ | ['’]s\b | \[\?\] | \n | \?(?!\s?\]) | [^\W\d_]+ | [^\s\[\]?]
    )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"\.(?=[^wd,;)])|\|")
_MONTH_AS_FORENAME = re.compile(r"(?<![dC])M(?=I*p*[NF])|(?<=[TF])M(?!d)|(?<=N,)M(?!,?d)")
_QUOTED = re.compile(r'"[A-Zt][^"|;]{0,14}(?=")')
# Enough empty words between descriptions that no feature reaches from one to the next.
MARGIN = 3
EDGE = describe("")
_GAP = [EDGE] * MARGIN


class Text:
    """One description as words. Ranges of words are half open, like slices."""

    def __init__(self, description: Description) -> None:
        self.source = description.text
        self.field = description.field
        pieces = _TOKEN.split(description.text)
        self.tokens = pieces[1::2]
        # The start and the end of each word in turn.
        self.bounds = list(accumulate(map(len, pieces)))
        self.words = words = list(map(describe, self.tokens))
        self.letters = "".join([word.letter for word in words])
        if "M" in self.letters:
            self.letters = _MONTH_AS_FORENAME.sub("F", self.letters).replace("M", "K")
            for index, word in enumerate(words):
                if word.letter == "M":
                    words[index] = describe(word.text, self.letters[index])
        self.lowers = [word.lower for word in words]
        self.vocabulary = frozenset(self.lowers)
        # Where the words are that belong to a word list.
        self.listed = [index for index, word in enumerate(words) if word.group]

    def __getitem__(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else EDGE

    @cached_property
    def sentence_starts(self) -> list[int]:
        return [0, *(found.end() for found in _SENTENCE_END.finditer(self.letters))]

    @cached_property
    def in_work_titles(self) -> set[int]:
        """The words of quoted titles, which name works, ships and animals."""
        return {
            index
            for found in _QUOTED.finditer(self.letters)
            if all(
                w.letter != "w" or w.tag in FUNCTION_TAGS for w in self.words[slice(*found.span())]
            )
            for index in range(*found.span())
        }

    def find(self, wanted: frozenset[str]) -> list[int]:
        """Where any of these lower-case words are."""
        if wanted.isdisjoint(self.vocabulary):
            return []
        return [index for index, lower in enumerate(self.lowers) if lower in wanted]

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        """The characters of a range of words, with any square bracket that it leaves open."""
        start, end = self.bounds[2 * first], self.bounds[2 * stop - 1]
        words = self.source[start:end]
        if "[" not in words and "]" not in words:
            return start, end
        if "]" in words.partition("[")[0] and self.source[start - 1 : start] == "[":
            start -= 1
        if "[" in words.rpartition("]")[2]:
            end += self.source[end : end + 3].find("]") + 1
        return start, end

    def quote(self, first: int, stop: int) -> str:
        start, end = self.offsets(first, stop)
        return " ".join(self.source[start:end].split())


class Batch:
    """Many texts in one row of words, so that a model reads them all in a few array steps."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        words = chain(_GAP, *(text.words + _GAP for text in texts))
        packed = np.frombuffer(b"".join([word.columns for word in words]), dtype=np.uint32)
        self.columns = packed.reshape(-1, len(COLUMNS)).T.copy()
        self.lengths = np.array([len(text.tokens) for text in texts], dtype=np.intp)
        self.starts = np.cumsum(self.lengths + MARGIN) - self.lengths
        # For each real word: which text it is in, and where it is in the row.
        self.owners = np.repeat(np.arange(len(texts)), self.lengths)
        self.positions = np.arange(len(self.owners)) + MARGIN * (self.owners + 1)

    def by_text(self, values: np.ndarray) -> Iterator[np.ndarray]:
        """Cut one value for each real word into one array for each text."""
        return (values[a:b] for a, b in pairwise([0, *np.cumsum(self.lengths).tolist()]))

    def positions_by_text(self, chosen: np.ndarray) -> list[list[int]]:
        """For each text, the positions in it of the words for which `chosen` is true."""
        owners = self.owners[chosen]
        positions = self.positions[chosen] - self.starts[owners]
        found: list[list[int]] = [[] for _ in self.texts]
        for owner, position in zip(owners.tolist(), positions.tolist(), strict=True):
            found[owner].append(position)
        return found

    def hashed(
        self, templates: Sequence[Sequence[tuple[int, int]]], positions: np.ndarray
    ) -> Iterator[np.ndarray]:
        """For each template of (column, distance) pairs, a 32-bit hash at each position."""
        for number, template in enumerate(templates, 1):
            value = np.full(len(positions), number, dtype=np.uint32)
            for column, distance in template:
                value = mix(value, self.columns[column][positions + distance])
            yield value


def mix(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    value = (first * np.uint32(0x9E3779B1) ^ second) * np.uint32(0x85EBCA6B)
    return value ^ (value >> np.uint32(15))
