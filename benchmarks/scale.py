"""Import time, memory and the times of pages, API calls and commands as a catalogue grows.

python -m benchmarks.scale [--sqlite] [--requests N] [UNITS...]
"""

import argparse
import resource
import time
from pathlib import Path
from typing import Any

from benchmarks.fictional_catalogue import write_finding_aid
from benchmarks.harness import new_installation, queue_import, wait_for_jobs
from benchmarks.interfaces import Requests, command_seconds

LONG_SERIES = 20_000
FONDS_SIZE = 5_000


def write_catalogue(folder: Path, units: int) -> list[Path]:
    """First a fonds that is one series, of 20,000 children if there is room; then the rest."""
    first = min(LONG_SERIES + 2, units // 2)
    files = [write_finding_aid(folder / "0.xml", first, series_size=first, full_length=True)]
    for seed, start in enumerate(range(first, units, FONDS_SIZE), 1):
        size = min(FONDS_SIZE, units - start)
        files.append(write_finding_aid(folder / f"{seed}.xml", size, seed=seed, full_length=True))
    return files


def import_seconds(installation: Any, files: list[Path], on_servers: bool) -> float:
    """Until every unit is classified, scanned for terms, and counted for people and dashboards."""
    started = time.monotonic()
    if on_servers:
        for lane in ("bulk", "bulk", "interactive"):
            installation.start("worker", "--lane", lane)
        installation.start("scheduler")
        queue_import(installation, files)
    else:
        installation.run("import_catalog", *files)
    wait_for_jobs(installation)
    return time.monotonic() - started


def measure(units: int, on_servers: bool, requests: int) -> dict[str, float]:
    with new_installation(on_servers) as installation:
        files = write_catalogue(installation.folder, units)
        figures = {"Import and classify, s": import_seconds(installation, files, on_servers)}
        print(f"{units:,} units: {figures}", flush=True)
        [(stored, texts, distinct)] = installation.rows(
            "SELECT (SELECT count(*) FROM catalog_unit), count(*), count(DISTINCT analysis_id)"
            " FROM analysis_assessment",
        )
        assert stored == units
        figures["Distinct descriptions, %"] = 100 * distinct / texts
        installation.serve()
        timer = Requests(installation, installation.first_account(), requests)
        # Dismissals come last, since what is learnt from them can change other flags.
        times = timer.pages() | timer.api_calls() | {"Decision": timer.p95(timer.decide)}
        figures |= {f"{name}, ms": p95 for name, p95 in times.items()}
        installation.close()
        # The largest of all the processes that have ended. Linux counts it in kilobytes.
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        figures["Largest process so far, MB"] = peak / 1024
        return figures | {f"{line}, s": t for line, t in command_seconds(installation).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--sqlite", action="store_true", help="default: PostgreSQL and Celery")
    parser.add_argument("--requests", type=int, default=100, help="for each page")
    options = parser.parse_args()
    results = [measure(units, not options.sqlite, options.requests) for units in options.units]
    print("| Units |", " | ".join(f"{units:,}" for units in options.units), "| Last ÷ first |")
    for name in results[0]:
        values = [result[name] for result in results]
        cells = " | ".join(f"{value:,.1f}" for value in values)
        print(f"| {name} | {cells} | {values[-1] / values[0]:.1f} |")


if __name__ == "__main__":
    main()
