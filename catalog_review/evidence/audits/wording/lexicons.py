"""Look up a word's polarity, subjectivity and topics in lexicons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from empath import Empath
from textblob.en import sentiment

from catalog_review.core.formats.tables.delimited import encoding_of

from ..results import AuditError
from ..tables import read_rows

POLARITIES = ("positive", "neutral", "negative")
STRENGTHS = ("strong", "weak")
# TextBlob gives numbers where MPQA gives classes. 0.1 is TextBlob's own limit for "positive".
POLAR, SUBJECTIVE = 0.1, 0.5


class Tone(NamedTuple):
    """One of POLARITIES and one of STRENGTHS."""

    polarity: str
    strength: str


@dataclass
class ToneLexicon:
    """Tones by word."""

    name: str
    tones: dict[str, Tone]


def textblob_lexicon() -> ToneLexicon:
    """The list that ships with TextBlob."""
    tones = {}
    for word, senses in sentiment.items():
        polarity, subjectivity, _ = senses.get("JJ", senses[None])
        lean = "positive" if polarity >= POLAR else "negative" if polarity <= -POLAR else "neutral"
        tones[word] = Tone(lean, "strong" if subjectivity >= SUBJECTIVE else "weak")
    return ToneLexicon("TextBlob's word list", tones)


def read_mpqa(path: Path) -> ToneLexicon:
    """The MPQA Subjectivity Lexicon, as published (.tff) or as a table."""
    tones: dict[str, Tone] = {}
    # Where a word has several entries the adjective's comes last, and wins.
    for entry in sorted(_entries(path), key=lambda entry: entry.get("pos", "").lower() == "adj"):
        polarity, strength = entry["polarity"].lower(), entry["strength"].lower()
        if not entry["word"]:
            continue
        if not ("strong" in strength or "weak" in strength):
            raise AuditError(
                f"“{entry['word']}” has the strength “{strength}”, not strong or weak."
            )
        if not any(known in polarity for known in ("neg", "pos", "neutral", "both")):
            raise AuditError(
                f"“{entry['word']}” has the polarity “{polarity}”, "
                "not positive, negative, neutral or both."
            )
        lean = "negative" if "neg" in polarity else "positive" if "pos" in polarity else "neutral"
        tones[entry["word"].lower()] = Tone(lean, "strong" if "strong" in strength else "weak")
    if not tones:
        raise AuditError("The word list has no entries in the MPQA layout.")
    return ToneLexicon("the MPQA Subjectivity Lexicon", tones)


def _entries(path: Path) -> Iterator[dict[str, str]]:
    names = {"word": "word1", "strength": "type", "polarity": "priorpolarity", "pos": "pos1"}
    if not _is_as_published(path):
        aliases = {name: [original] for name, original in names.items()}
        rows = read_rows(path, ["word", "strength", "polarity"], ["pos"], aliases)
        yield from (row for _, row in rows)
        return
    for line in path.read_text(encoding_of(path)).lstrip("\ufeff").splitlines():
        entry = dict(pair.split("=", 1) for pair in line.split() if "=" in pair)
        if entry.keys() >= set(names.values()):
            yield {name: entry[original] for name, original in names.items()}


def _is_as_published(path: Path) -> bool:
    """A browser or an editor may have saved the .tff file as .txt."""
    return path.suffix.lower() == ".tff" or path.name.lower().endswith(".tff.txt")


def topics_of(words: Sequence[str]) -> dict[str, list[str]]:
    """Empath's topics for these words, those with the most words first."""
    found = {
        topic.replace("_", " "): [word for word in words if word in terms]
        for topic, terms in Empath().cats.items()
    }
    ranked = sorted(found, key=lambda topic: (-len(found[topic]), topic))
    return {topic: found[topic] for topic in ranked if found[topic]}
