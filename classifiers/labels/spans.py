"""Project the codes that people gave a description onto the words that probably earned them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from classifiers.codes import (
    GENDERED_PRONOUN,
    GENDERED_ROLE,
    GENERALIZATION,
    NAME_CODES,
    OCCUPATION,
    UNKNOWN,
)
from classifiers.contract import Description
from classifiers.corpus import Corpus, Row
from classifiers.default.gender import assign_codes
from classifiers.default.names import Name, find_names, marked_letters
from classifiers.default.text import Batch, Text
from classifiers.default.words import JOB_GROUPS
from classifiers.labels.pretrained_names import stored_offsets, text_key

LabelledSpan = tuple[str, int, int]
_Range = tuple[int, int]

# Where the corpus comes without its phrases, the word lists stand in for them.
_GROUPS = {
    GENDERED_ROLE: ("address", "rank", "style", "kin", "kins", "person", "people", "sex"),
    GENERALIZATION: ("gendered-job", "generic", "gendered", "degree", "person"),
}
# A phrase is labelled if it was marked at least this often for each time that it occurs.
_USUALLY_MARKED = 0.3


def derive_spans(corpus: Corpus) -> list[list[LabelledSpan]]:
    """Code, start and end for each row. A repeat gets spans only for the codes that it shows."""
    batch = Batch([row.description for row in corpus.rows])
    texts, people = batch.texts, labelled_names(batch)
    phrases = _phrase_ranges(corpus, texts)
    derived = []
    for row, text, names, ranges in zip(corpus.rows, texts, people, phrases, strict=True):
        ranges += _listed_words(row, text, {code for code, _ in ranges})
        ranges += _coded_names(row, text, names)
        if OCCUPATION in row.codes:
            ranges += [(OCCUPATION, found) for found in occupations(text)]
        spans = {(code, *text.offsets(*found)) for code, found in ranges}
        derived.append(sorted(spans, key=lambda span: (span[1], span[2], span[0])))
    return derived


def labelled_names(batch: Batch) -> list[list[Name]]:
    """Each text's names, by the stored offsets where there are any for it, and by their form."""
    is_marked = np.zeros(len(batch.positions), dtype=bool)
    for text, marks in zip(batch.texts, batch.by_text(is_marked), strict=True):
        starts = text.bounds[::2]
        for start, end in stored_offsets().get(text_key(text.source), ()):
            marks[bisect_left(starts, start) : bisect_left(starts, end)] = True
    return list(map(find_names, batch.texts, marked_letters(batch, is_marked)))


def occupations(text: Text) -> list[_Range]:
    return [(i, i + 1) for i in text.listed if text[i].group in JOB_GROUPS]


def _listed_words(row: Row, text: Text, placed: set[str]) -> Iterator[tuple[str, _Range]]:
    for code, groups in {GENDERED_PRONOUN: ("pronoun",), **_GROUPS}.items():
        if code in row.codes - placed:
            yield from ((code, (i, i + 1)) for i in text.listed if text[i].group in groups)


def _coded_names(row: Row, text: Text, names: list[Name]) -> Iterator[tuple[str, _Range]]:
    codes = [code for code in NAME_CODES if code in row.codes]
    if not codes:
        return
    pronouns = [(i, text[i].gender) for i in text.listed if text[i].group == "pronoun"]
    assign_codes(text, names, pronouns)
    otherwise = UNKNOWN if UNKNOWN in codes else codes[-1]
    for name in names:
        yield (name.code if name.code in codes else otherwise), (name.first, name.stop)


def _tokens(text: Text) -> tuple[str, ...]:
    return tuple(word.text for word in text.words)


def _phrase_ranges(corpus: Corpus, texts: Sequence[Text]) -> list[list[tuple[str, _Range]]]:
    """The phrases that are usually marked, or failing those each code's likeliest one."""
    marked: Counter[tuple[str, tuple[str, ...]]] = Counter()
    phrase_texts = Batch([Description(phrase.text) for phrase in corpus.phrases]).texts
    for phrase, text in zip(corpus.phrases, phrase_texts, strict=True):
        marked[phrase.code, _tokens(text)] += phrase.count
    by_first_word = defaultdict(list)
    for code, tokens in sorted(marked, key=lambda key: -len(key[1])):
        if tokens:
            by_first_word[tokens[0]].append((code, tokens))
    matches = [
        [
            (code, tokens, first)
            for first, token in enumerate(words)
            for code, tokens in by_first_word.get(token, ())
            if code in row.codes and words[first : first + len(tokens)] == tokens
        ]
        for row, words in zip(corpus.rows, map(_tokens, texts), strict=True)
    ]
    seen = Counter((code, tokens) for found in matches for code, tokens, _ in found)
    share = {key: marked[key] / count for key, count in seen.items()}
    result = []
    for found in matches:
        needed: dict[str, float] = defaultdict(float)
        for code, tokens, _ in found:
            needed[code] = min(_USUALLY_MARKED, max(needed[code], share[code, tokens]))
        ranges = []
        reached: dict[str, int] = defaultdict(int)
        for code, tokens, first in found:
            if share[code, tokens] >= needed[code] and first >= reached[code]:
                reached[code] = first + len(tokens)
                ranges.append((code, (first, reached[code])))
        result.append(ranges)
    return result
