"""Project the codes that people gave a description onto the words that probably earned them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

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
from classifiers.engine.batch import Batch, Text
from classifiers.engine.lexicon import JOB_GROUPS
from classifiers.engine.parsing import Parse, parse
from classifiers.languages import ENGLISH
from classifiers.models.training.crf import labelled_name_words

LabelledSpan = tuple[str, int, int]
_Range = tuple[int, int]

# Where the corpus comes without its phrases, the word lists stand in for them.
_GROUPS = {
    GENDERED_PRONOUN: ("pronoun",),
    GENDERED_ROLE: ("address", "rank", "style", "kin", "kin_plural", "person", "people", "sex"),
    GENERALIZATION: ("gendered_job", "generic_man", "other_gendered", "degree", "person"),
    OCCUPATION: JOB_GROUPS,
}
# A phrase is labelled if it was marked at least this often for each time that it occurs.
_USUALLY_MARKED = 0.3


def derive_spans(corpus: Corpus) -> list[list[LabelledSpan]]:
    """Code, start and end for each row. A repeat gets spans only for the codes that it shows."""
    batch = ENGLISH.tokenize([row.description for row in corpus.rows])
    parses = parse(ENGLISH, batch, labelled_name_words(batch))
    derived = []
    for row, parsed, ranges in zip(corpus.rows, parses, _phrase_ranges(corpus, batch), strict=True):
        text = parsed.text
        for code in _GROUPS.keys() & row.codes - {code for code, _ in ranges}:
            listed = (
                at for at in range(text.first, text.stop) if batch.words[at].group in _GROUPS[code]
            )
            ranges += [(code, (at, at + 1)) for at in listed]
        ranges += _coded_names(row, parsed)
        spans = {(code, *batch.offsets(text, *found)) for code, found in ranges}
        derived.append(sorted(spans, key=lambda span: (span[1], span[2], span[0])))
    return derived


def _coded_names(row: Row, parsed: Parse) -> Iterator[tuple[str, _Range]]:
    if codes := [code for code in NAME_CODES if code in row.codes]:
        otherwise = UNKNOWN if UNKNOWN in codes else codes[-1]
        for name in parsed.names:
            yield (name.code if name.code in codes else otherwise), (name.first, name.stop)


def _tokens(batch: Batch, text: Text) -> tuple[str, ...]:
    return tuple(word.text for word in batch.words[text.first : text.stop])


def _phrase_ranges(corpus: Corpus, batch: Batch) -> list[list[tuple[str, _Range]]]:
    """The phrases that are usually marked, or failing those each code's likeliest one."""
    marked: Counter[tuple[str, tuple[str, ...]]] = Counter()
    if corpus.phrases:
        phrases = ENGLISH.tokenize([Description(phrase.text) for phrase in corpus.phrases])
        for phrase, text in zip(corpus.phrases, phrases.texts, strict=True):
            marked[phrase.code, _tokens(phrases, text)] += phrase.count
    by_first_word = defaultdict(list)
    for code, tokens in sorted(marked, key=lambda key: -len(key[1])):
        if tokens:
            by_first_word[tokens[0]].append((code, tokens))
    matches = [
        [
            (code, tokens, text.first + first)
            for first, token in enumerate(words)
            for code, tokens in by_first_word.get(token, ())
            if code in row.codes and words[first : first + len(tokens)] == tokens
        ]
        for row, text in zip(corpus.rows, batch.texts, strict=True)
        for words in [_tokens(batch, text)]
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
