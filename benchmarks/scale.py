"""Import time, memory and page times as a catalogue grows.

python -m benchmarks.scale [--sqlite] [--requests N] [UNITS...]
"""

import argparse
import random
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.fictional_catalogue import ENDS, STARTS, write_finding_aid
from benchmarks.harness import new_installation, queue_import, wait_for_jobs

LONG_SERIES = 20_000
FONDS_SIZE = 5_000
DASHBOARD_TABS = ("flags", "phrases", "places", "language", "progress")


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


def page_milliseconds(installation: Any, requests: int) -> dict[str, float]:
    """The 95th percentile of each page over HTTP, on records picked at random."""
    installation.serve()
    session, pick = installation.first_account(), random.Random(0).choice
    # One from each description, since a verdict also decides the flags that overlap.
    flags = installation.rows(
        "SELECT min(id), field_id, fonds_id FROM analysis_flag GROUP BY field_id, fonds_id"
    )
    flags = random.Random(0).sample(flags, requests)
    undecided = iter(flags)
    [(series,)] = installation.rows(
        "SELECT id FROM catalog_unit WHERE fonds_id = 1 AND position = 1"
    )
    children = installation.rows(f"SELECT id FROM catalog_unit WHERE parent_id = {series}")
    headings = installation.rows("SELECT field_id FROM headings_use")
    first_fonds = [fonds for (fonds,) in installation.rows("SELECT id FROM catalog_fonds LIMIT 50")]
    session.post("/projects/new/", {"name": "Fictional project", "fonds": first_fonds})
    project = installation.ask("SELECT id FROM projects_project")

    def decide() -> None:
        flag, field, _ = next(undecided)
        verdict = {"token": uuid4(), "flag": flag, "verdict": "dismissed"}
        path = f"/review/descriptions/{field}/decide/"
        session.post(path, verdict, headers={"X-Requested-With": "fetch"})

    addresses: dict[str, Callable[[], str]] = {
        "Home": lambda: "/",
        "Projects": lambda: "/projects/",
        "Queue": lambda: "/review/",
        "Queue, by fonds and code": lambda: f"/review/?fonds={pick(flags)[2]}&code=Omission",
        "Queue of a project": lambda: f"/review/?project={project}",
        "Queue of a search": lambda: f"/review/?q={pick(STARTS)}ber{pick(ENDS)}",
        "Review page": lambda: f"/review/descriptions/{pick(flags)[1]}/",
        "Finding aid": lambda: f"/fonds/{pick(flags)[2]}/",
        "Headings": lambda: "/headings/",
        "A heading": lambda: f"/headings/of/{pick(headings)[0]}/",
        "Finding aid, in the long series": lambda: f"/units/{series}/?start={pick(children)[0]}",
        "Search, a common word": lambda: f"/search/?q={pick(['plan', 'minutes', 'accounts'])}",
        "Search, a name": lambda: f"/search/?q={pick(STARTS)}ber{pick(ENDS)}",
        "Search, two common words": lambda: f"/search/?q={pick(['diary', 'sketch'])}+harbour",
        "Search, words that seldom meet": lambda: f"/search/?q={pick(['diary', 'sketch'])}+plan",
        "Dashboard": lambda: "/dashboard/",
        "Dashboard of a fonds": lambda: f"/dashboard/fonds/{pick(flags)[2]}/",
        "Dashboard of a project": lambda: f"/dashboard/?project={project}",
        **{f"Dashboard, {tab}": partial(str, f"/dashboard/?tab={tab}") for tab in DASHBOARD_TABS},
    }
    times = {name: _p95(session.get, address, requests) for name, address in addresses.items()}
    return {**times, "Decision": _p95(lambda _: decide(), str, requests)}


def _p95(request: Callable[[str], object], address: Callable[[], str], requests: int) -> float:
    taken = []
    for _ in range(requests):
        started = time.perf_counter()
        request(address())
        taken.append(1000 * (time.perf_counter() - started))
    return statistics.quantiles(taken, n=20)[-1]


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
        pages = page_milliseconds(installation, requests)
        figures |= {f"{page}, ms": p95 for page, p95 in pages.items()}
        installation.close()
        # The largest of all the processes that have ended. Linux counts it in kilobytes.
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return {**figures, "Largest process so far, MB": peak / 1024}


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
        cells = " | ".join(f"{value:,.0f}" for value in values)
        print(f"| {name} | {cells} | {values[-1] / values[0]:.1f} |")


if __name__ == "__main__":
    main()
