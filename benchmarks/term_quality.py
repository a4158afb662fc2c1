"""How well term hits agree with people's verdicts, from the DE-BIAS project's validations.

    python -m benchmarks.term_quality FOLDER

FOLDER holds vocabulary_LANGUAGE.csv and validated_LANGUAGE.csv. Each validation is one term in one
description, which the DE-BIAS tool flagged and a person accepted or rejected. It counts as flagged
here if `classify` gives a hit on that term's words, or on an inflection or a compound of them.
"""

import csv
import json
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from benchmarks.harness import Installation, new_installation
from classifiers.contract import Description
from classifiers.terms import ListedTerm, term_words
from classifiers.terms.listed import TermIndex
from classifiers.topics import TERM_PREFIX

LANGUAGES = ("en", "nl", "de", "fr", "it")


@cache
def index_of(term: str, language: str) -> TermIndex:
    return TermIndex(language, [ListedTerm((term,), "", "")])


def priorities_of_hits(row: dict[str, str], language: str, spans: Sequence[dict]) -> set[str]:
    text = row["text"]
    places = list(index_of(row["term"], language).occurrences(Description(text), term_words(text)))
    return {
        span["priority"]
        for span in spans
        if span["code"].startswith(TERM_PREFIX)
        and any(span["start"] < place.end and place.start < span["end"] for place in places)
    }


def report(title: str, installation: Installation, folder: Path, language: str) -> None:
    path = folder / f"validated_{language}.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    lines = installation.run("classify", str(path)).stdout.splitlines()
    found = [
        (row["outcome"] == "accept", priorities_of_hits(row, language, json.loads(line)["spans"]))
        for row, line in zip(rows, lines, strict=True)
    ]
    accepted = sum(is_accepted for is_accepted, _ in found)
    figures = [accepted / len(rows)]
    for left_out in (set(), {"low"}):
        flagged = [is_accepted for is_accepted, priorities in found if priorities - left_out]
        figures += [sum(flagged) / len(flagged), sum(flagged) / accepted]
    print(title, language, len(rows), *(f"{figure:.3f}" for figure in figures), sep="\t")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    print("lists\tlanguage\trows\tDE-BIAS precision\tprecision\trecall\tqueued: precision\trecall")
    for language in LANGUAGES:
        with new_installation(on_servers=False) as installation:
            if language == "en":
                report("As shipped", installation, folder, language)
            vocabulary = str(folder / f"vocabulary_{language}.csv")
            installation.run(
                "import_terms", vocabulary, "--list", "DE-BIAS", "--language", language
            )
            report("With DE-BIAS", installation, folder, language)


if __name__ == "__main__":
    main()
