"""Time `import_catalog` here and in another checkout, in turn, each into a new SQLite database.

python -m benchmarks.import_speed FOLDER --against CHECKOUT [--rounds N]
"""

import argparse
import json
import resource
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.installation import ROOT, Installation


class Timing(NamedTuple):
    wall: float
    # Of every process that the command started.
    cpu: float
    units: int


def timed_import(checkout: Path, source: Path, prepared: bool) -> Timing:
    """Unless `prepared`, the time includes making the database."""
    with tempfile.TemporaryDirectory() as folder:
        variables = {"PYTHONPATH": str(checkout), "DATABASE_URL": "", "REDIS_URL": ""}
        installation = Installation(Path(folder), **variables)
        if prepared:
            installation.run("migrate")
        started, spent = time.monotonic(), _cpu_of_children()
        report = json.loads(installation.run("import_catalog", source, "--json").stdout)
        timing = Timing(time.monotonic() - started, _cpu_of_children() - spent, report["units"])
        if left := installation.ask("SELECT count(*) FROM jobs_job WHERE state != 'done'"):
            raise RuntimeError(f"The command in {checkout} returned with {left} jobs not done.")
    return timing


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="FOLDER")
    parser.add_argument("--against", type=Path, required=True, metavar="CHECKOUT")
    parser.add_argument("--rounds", type=int, default=1, help="the ratios are then medians")
    parser.add_argument("--prepared", action="store_true", help="leave out making the database")
    options = parser.parse_args()
    if not (options.against / "catalog_review").is_dir():
        parser.error(f"{options.against} is not a checkout of this project.")
    rounds = []
    for _ in range(options.rounds):
        pair = []
        for checkout in (options.against.resolve(), ROOT):
            pair.append(timed_import(checkout, options.source.resolve(), options.prepared))
            wall, cpu, units = pair[-1]
            print(f"{checkout}: {units:,} units, {wall:.1f} s wall, {cpu:.1f} s CPU", flush=True)
        rounds.append(pair)
    wall = statistics.median(theirs.wall / ours.wall for theirs, ours in rounds)
    cpu = statistics.median(theirs.cpu / ours.cpu for theirs, ours in rounds)
    print(f"Times as fast as the other: {wall:.2f} in wall time, {cpu:.2f} in CPU time.")


if __name__ == "__main__":
    main()
