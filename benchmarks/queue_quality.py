"""How many queued gender flags are worth an archivist's time, on finding aids that were set aside.

    python -m benchmarks.queue_quality FOLDER [--unlabelled]

FOLDER holds library-of-congress.zip and universities.zip. The verdicts are model-labelled, and are
stored under a hash of the text and the flagged words. `--flags` scores another release's
`export_flags` of the same files.
"""

import csv
import hashlib
import json
import zipfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import new_installation
from catalog_review.flagging.learning.finding_aids import is_set_aside
from classifiers.codes import BIAS_CODES

LABELS = Path(__file__).with_name("queue_labels.json")
VERDICTS = ("wrong", "idle", "worth a look")
SAMPLED, MOST_OF_A_FONDS, FIRST = 300, 5, 50
_FIRST_IN_QUEUE = f"""
import json
from itertools import islice
from catalog_review.core.accounts.models import Role, User
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.queue import Queue
visits = Queue(QueueFilter(User(role=Role.MANAGER), {{"origin": "model"}})).visits()
flags = (f for visit in islice(visits, {FIRST}) for f in visit.flags if f.origin == "model")
found = dict.fromkeys((flag.revision.text, flag.matched) for flag in flags)
print(json.dumps(list(found)[:{FIRST}]))
"""

# A description's text, and the words flagged in it.
Phrase = tuple[str, str]


def key_of(phrase: Phrase) -> str:
    text, words = phrase
    # An export guards against formulas with an apostrophe.
    return hashlib.sha256(f"{text.lstrip(chr(39))}\0{words.lstrip(chr(39))}".encode()).hexdigest()[
        :16
    ]


def queued(export: Path) -> dict[Phrase, str]:
    """The fonds of each distinct phrase with a gender flag in the default queue."""
    csv.field_size_limit(2**31 - 1)
    with export.open(encoding="utf-8-sig", newline="") as file:
        rows = (row for row in csv.DictReader(file) if row.get("priority") != "low")
        return {(r["text"], r["matched"]): r["fonds"] for r in rows if r["code"] in BIAS_CODES}


def sample_of(phrases: dict[Phrase, str]) -> list[Phrase]:
    """In the order of their hashes, which is random but changes little when rules do."""
    taken: Counter[str] = Counter()
    sample = []
    for phrase in sorted(phrases, key=key_of):
        taken[phrases[phrase]] += 1
        if taken[phrases[phrase]] <= MOST_OF_A_FONDS:
            sample.append(phrase)
    return sample[:SAMPLED]


def set_aside_files(folder: Path, into: Path) -> Iterator[str]:
    for name, is_whole in (("universities.zip", True), ("library-of-congress.zip", False)):
        with zipfile.ZipFile(folder / name) as archive:
            for member in archive.namelist():
                if member.endswith(".xml") and (is_whole or is_set_aside(member)):
                    yield archive.extract(member, into)


def import_and_read(folder: Path) -> tuple[dict[Phrase, str], list[Phrase]]:
    with new_installation(on_servers=False) as installation:
        files = list(set_aside_files(folder, installation.folder / "files"))
        installation.run("import_catalog", *sorted(files))
        installation.run("export_flags", "--out", "flags.csv")
        first = installation.run("shell", "--no-imports", "-c", _FIRST_IN_QUEUE).stdout
        return queued(installation.folder / "flags.csv"), list(map(tuple, json.loads(first)))


def report(title: str, phrases: list[Phrase], labels: dict[str, str], show: bool) -> None:
    counts = Counter(labels.get(key_of(phrase), "unlabelled") for phrase in phrases)
    shares = (
        f"{verdict} {count} ({count / len(phrases):.0%})" for verdict, count in counts.items()
    )
    print(f"{title}, {len(phrases)}: {', '.join(sorted(shares))}")
    for text, words in phrases if show else ():
        if (key := key_of((text, words))) not in labels:
            before, _, after = text.partition(words)
            print(key, " ".join(f"{before[-110:]}«{words}»{after[:80]}".split()))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--flags", type=Path)
    parser.add_argument("--unlabelled", action="store_true", help="List what has no verdict.")
    options = parser.parse_args()
    stored = json.loads(LABELS.read_text())
    labels = {key: verdict for verdict in VERDICTS for key in stored[verdict]}
    phrases, first = (
        (queued(options.flags), []) if options.flags else import_and_read(options.folder)
    )
    print(f"Distinct phrases with a queued gender flag: {len(phrases):,}")
    report("Sample", sample_of(phrases), labels, options.unlabelled)
    # These had no verdict, and so had not been read, when the rules were last changed.
    earlier = {key for verdict in VERDICTS for key in stored[verdict]}.difference(stored["fresh"])
    unread = {phrase: fonds for phrase, fonds in phrases.items() if key_of(phrase) not in earlier}
    if unread and not options.flags:
        report("Fresh sample", sample_of(unread), labels, options.unlabelled)
    if first:
        report("First in the queue", first, labels, options.unlabelled)


if __name__ == "__main__":
    main()
