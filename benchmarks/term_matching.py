"""CPU time to match the same texts against longer and longer term lists, in one run.

    python -m benchmarks.term_matching CORPUS

Every list has the same real terms. The rest are invented words, and phrases that begin with a
word of the corpus, so the hits stay the same and only the size of the list varies.
"""

import argparse
import random
import string
import time
from pathlib import Path

from classifiers.contract import Description
from classifiers.corpus import read_corpus
from classifiers.terms import ListedTerm, TermMatcher, term_words

SIZES = (10, 100, 1_000, 10_000, 100_000)
REAL_TERMS = ("natives", "mrs.", "father of", "wife", "famous")
REPEATS = 5


def term_list(size: int, vocabulary: list[str]) -> list[ListedTerm]:
    chance = random.Random(0)
    forms = list(REAL_TERMS)
    while len(forms) < size:
        word = "".join(chance.choices(string.ascii_lowercase, k=chance.randint(7, 10)))
        forms.append(f"{chance.choice(vocabulary)} {word}" if len(forms) % 2 else word)
    return [ListedTerm((form,), "Benchmark", "Listed.") for form in forms]


def measure(matcher: TermMatcher, descriptions: list[Description]) -> tuple[float, int]:
    started = time.process_time()
    hits = sum(map(len, matcher.search(descriptions, [()] * len(descriptions))))
    return time.process_time() - started, hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    descriptions = [row.description for row in read_corpus(parser.parse_args().corpus).rows]
    vocabulary = sorted({word for one in descriptions for word in term_words(one.text)})
    results = {}
    for size in SIZES:
        matcher = TermMatcher(term_list(size, vocabulary))
        results[size] = min(measure(matcher, descriptions) for _ in range(REPEATS))
    print("terms\thits\tdescriptions a second\ttime against the shortest list")
    for size, (seconds, hits) in results.items():
        ratio = seconds / results[SIZES[0]][0]
        print(f"{size}\t{hits}\t{len(descriptions) / seconds:.0f}\t{ratio:.2f}")


if __name__ == "__main__":
    main()
