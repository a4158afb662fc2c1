"""How many queued term hits are worth a look, on finding aids that were set aside.

    python -m benchmarks.term_queue_quality FOLDER [--unlabelled]

FOLDER and the model-labelled verdicts are as for `queue_quality`.
"""

import csv
import json
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.harness import new_installation
from benchmarks.queue_quality import VERDICTS, key_of, report, set_aside_files
from classifiers.topics import TERM_PREFIX

LABELS = Path(__file__).with_name("term_queue_labels.json")
SAMPLED = 200


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--unlabelled", action="store_true", help="List what has no verdict.")
    options = parser.parse_args()
    with new_installation(on_servers=False) as installation:
        files = sorted(set_aside_files(options.folder, installation.folder / "files"))
        units = json.loads(installation.run("import_catalog", *files, "--json").stdout)["units"]
        installation.run("export_flags", "--out", "flags.csv")
        csv.field_size_limit(2**31 - 1)
        with (installation.folder / "flags.csv").open(encoding="utf-8-sig", newline="") as file:
            queued = [row for row in csv.DictReader(file) if row["priority"] != "low"]
    hits = [(row["text"], row["matched"]) for row in queued if row["code"].startswith(TERM_PREFIX)]
    print(
        f"{units:,} units have {len(queued):,} queued flags, of which {len(hits):,} are term hits."
    )
    stored = json.loads(LABELS.read_text())
    labels = {key: verdict for verdict in VERDICTS for key in stored[verdict]}
    report("Sample", sorted(set(hits), key=key_of)[:SAMPLED], labels, options.unlabelled)


if __name__ == "__main__":
    main()
