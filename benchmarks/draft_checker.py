"""How long the draft checker takes on a real server, idle and during an import.

Run from the checkout: python -m benchmarks.draft_checker [UNITS]
"""

import statistics
import sys
import time

from benchmarks.fictional_catalogue import write_finding_aid
from benchmarks.harness import new_installation
from tests.installation import Installation, Session

PARAGRAPH = (
    "Alban Reeve was born in {year}, the son of a Kelder shipowner. He studied geology and was "
    "elected a Fellow of the Northern Institute. In 1879 he married the youngest daughter of "
    "Colonel Finch. The papers include letters from Mrs Josiah Carrow to the chairman of the "
    "harbour trust about the manpower needed for the new pier, field notes with illustrations by "
    "his daughter, and a photograph of two men and a boy mending nets. Miss Orrell arranged the "
    "collection after his death and added a list of the fossils that he gave to the museum."
)


def timed_check(session: Session, number: int) -> float:
    """Milliseconds for one check, after a pause such as a typist makes."""
    time.sleep(0.25)
    started = time.perf_counter()
    draft = {"text": PARAGRAPH.format(year=1700 + number), "element": "biography"}
    if "to look at" not in session.post("/guide/check/", draft).text:
        sys.exit("The checker gave no findings.")
    return 1000 * (time.perf_counter() - started)


def report(label: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    middle = statistics.median(times)
    print(f"{label}: median {middle:.0f} ms, 95% within {slow:.0f} ms, {len(times)} checks")


def measure(installation: Installation, units: int) -> None:
    finding_aid = installation.folder / "fictional.xml"
    write_finding_aid(finding_aid, units)
    installation.serve()
    session = installation.first_account()
    session.get("/guide/check/")
    print(f"First check, which loads the model: {timed_check(session, 0):.0f} ms")
    idle = [timed_check(session, number) for number in range(30)]
    importing = installation.start("import_catalog", finding_aid)
    while importing.poll() is None and not installation.ask(
        "SELECT count(*) FROM jobs_job WHERE state = 'running'"
    ):
        time.sleep(0.2)
    busy: list[float] = []
    while importing.poll() is None:
        busy.append(timed_check(session, len(busy)))
    if importing.returncode:
        sys.exit(installation.log())
    report("Idle", idle)
    report(f"While {units:,} units are imported and classified", busy)
    print(f"Ratio of medians: {statistics.median(busy) / statistics.median(idle):.1f}")


if __name__ == "__main__":
    with new_installation(on_servers=False) as server:
        measure(server, int(sys.argv[1]) if sys.argv[1:] else 5000)
