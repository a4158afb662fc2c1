"""Time each page, API call and command of an installation that holds the fictional catalogue."""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from benchmarks.fictional_catalogue import ENDS, STARTS, write_finding_aid

SURNAMES = [f"{start}ber{end}" for start in STARTS for end in ENDS]
# A blank is filled with one of its values, picked at random for each request.
PAGES = {
    "Home": "/",
    "Projects": "/projects/",
    "New project": "/projects/new/",
    "Collection picker": "/fonds/matches/?q={name}",
    "Queue": "/review/",
    "Queue, by fonds and code": "/review/?fonds={fonds}&code=Omission",
    "Queue of a project": "/review/?project={project}",
    "Queue of a search for a name": "/review/?q={name}",
    "Queue of a search for a common word": "/review/?q={word}",
    "Queue of a search for two common words": "/review/?q={form}+harbour",
    "Next flag": "/review/next/",
    "Repeated wording": "/review/repeated/",
    "Review page": "/review/descriptions/{field}/",
    "History": "/review/descriptions/{field}/history/",
    "Decisions": "/review/decisions/",
    "Proposals": "/review/proposals/",
    "Assignments": "/review/assignments/",
    "House policy": "/review/policy/",
    "Finding aid": "/fonds/{fonds}/",
    "Finding aid, in the long series": "/units/{long_series}/?start={child}",
    "Editing a description": "/read/descriptions/{field}/edit/",
    "Headings": "/headings/",
    "Outdated headings": "/headings/outdated/",
    "A heading": "/headings/of/{heading_field}/",
    "People": "/people/",
    "People, by name": "/people/?q={name}",
    "A person": "/people/{person}/",
    "Term lists": "/terms/",
    "A term list": "/terms/lists/{term_list}/",
    "A term": "/terms/{term}/",
    "Learning": "/learning/",
    "Models": "/learning/models/",
    "Guide": "/guide/",
    "A guideline page": "/guide/pages/omission/",
    "Search, a common word": "/search/?q={word}",
    "Search, a name": "/search/?q={name}",
    "Search, two common words": "/search/?q={form}+harbour",
    "Search, words that seldom meet": "/search/?q={form}+plan",
    "Dashboard": "/dashboard/",
    "Dashboard, another tab": "/dashboard/?tab={tab}",
    "Dashboard of a fonds": "/dashboard/fonds/{fonds}/",
    "Dashboard of a project": "/dashboard/?project={project}",
    "Every collection": "/dashboard/parts/",
    "Behind a common figure": "/dashboard/descriptions/?measure=flag|machine|Omission",
    "Behind a rare figure": "/dashboard/descriptions/?measure=status|dismissed",
    "Report form": "/dashboard/report/",
    "Progress report": "/dashboard/report/progress/",
    "The model's record": "/dashboard/model/",
    "Audits": "/audits/",
    "Hierarchy audit form": "/audits/hierarchy/",
    "Tagging the arrangement": "/audits/schemes/{scheme}/",
    "Tagging a fonds": "/audits/schemes/{scheme}/?branch={top_unit}",
    "Finding a branch to tag": "/audits/schemes/{scheme}/?q={name}",
    "Import and export": "/exchange/",
    "A file": "/exchange/sources/{source}/",
    "An upload": "/exchange/uploads/1/",
    "Conflicts": "/exchange/conflicts/",
    "Other systems": "/remote/",
    "ArchivesSpace": "/remote/archivesspace/",
    "Jobs": "/jobs/",
    "Team": "/account/team/",
}
API_READS = [
    "/fonds",
    "/projects",
    "/units?after={child}",
    "/units?fonds={fonds}",
    "/units?parent={long_series}",
    "/units/{child}",
    "/fields/{field}/history",
    "/flags?after={flag}",
    "/flags?fonds={fonds}",
    "/flags?project={project}",
    "/flags?q={name}",
    "/flags?status=decided",
    "/flags?origin=term",
    "/flags/{flag}/decisions",
    "/imports/1",
]
COMMANDS = [
    "classify rows.csv",
    "import_catalog one-more.xml",
    "export_flags --out flags.csv",
    "export_flags --out flags.xlsx",
    "export_catalog --out export",
    "report --out report.html",
    "report --out report.xlsx",
    "audit hierarchy",
    "audit wording",
    "audit search",
    "backup --out backup.zip",
]
_VALUES = {
    "fonds": "SELECT id FROM catalog_fonds",
    "top_unit": "SELECT unit_id FROM catalog_fonds",
    "source": "SELECT id FROM catalog_source",
    "long_series": "SELECT id FROM catalog_unit WHERE fonds_id = 1 AND position = 1",
    "child": "SELECT id FROM catalog_unit WHERE fonds_id = 1 AND position > 1",
    "flag": "SELECT id FROM analysis_flag",
    "field": "SELECT field_id FROM analysis_flag",
    "heading_field": "SELECT field_id FROM headings_use",
    "person": "SELECT id FROM people_person WHERE naming < 5",
    "term_list": "SELECT id FROM terms_termlist",
    "term": "SELECT id FROM terms_term",
    "project": "SELECT id FROM projects_project",
    "scheme": "SELECT id FROM audits_scheme WHERE kind = 'arrangement'",
}
_ISSUE_TOKEN = (
    "from catalog_review.operations.api.tokens import User, issue_token;"
    "print(issue_token(User.objects.get(), 'Benchmark'))"
)


class Requests:
    """Times requests over HTTP, as a manager: the 95th percentile, in milliseconds."""

    def __init__(self, installation: Any, session: Any, count: int) -> None:
        self.session, self.count, self.pick = session, count, random.Random(0).choice
        first = [pk for (pk,) in installation.rows("SELECT id FROM catalog_fonds LIMIT 50")]
        session.post("/projects/new/", {"name": "Fictional project", "fonds": first})
        # The first visit makes the scheme of the arrangement.
        session.get("/audits/hierarchy/")
        self.values: dict[str, list] = {
            **{name: [row[0] for row in installation.rows(sql)] for name, sql in _VALUES.items()},
            "name": SURNAMES,
            "word": ["plan", "minutes", "accounts"],
            "form": ["diary", "sketch"],
            "tab": ["flags", "phrases", "places", "language", "progress"],
        }
        # One from each description, since a verdict also decides the flags that overlap.
        flags = installation.rows(
            "SELECT min(id), field_id, revision_id FROM analysis_flag"
            " WHERE status = 'open' AND current GROUP BY field_id, revision_id"
        )
        self.undecided = iter(random.Random(0).sample(flags, 3 * count + 1))
        token = installation.run("shell", "--no-imports", "-c", _ISSUE_TOKEN).stdout.strip()
        self.bearer = {"Authorization": f"Bearer {token}"}

    def __getitem__(self, blank: str) -> object:
        return self.pick(self.values[blank])

    def pages(self) -> dict[str, float]:
        """One decision comes first, so that the pages have a rare figure to show."""
        self.decide()
        return {name: self.p95(partial(self.get, path)) for name, path in PAGES.items()}

    def api_calls(self) -> dict[str, float]:
        batches: list[str] = []

        def post(path: str, body: object) -> Any:
            return self.session.post(f"/api/v1{path}", json=body, headers=self.bearer).json()

        def decide() -> None:
            body = {"flags": [next(self.undecided)[0]], "verdict": "confirmed"}
            batches.append(post("/decisions", body)["batch"])

        def revise() -> None:
            _, field, revision = next(self.undecided)
            body = {"text": "A fictional letter.", "reason": "A trial", "based_on": revision}
            post(f"/fields/{field}/revisions", body)

        texts = {"descriptions": [{"text": "Letter from Mrs John Orde and his wife."}] * 10}
        calls: dict[str, Callable[[], object]] = {
            f"GET {path}": partial(self.get, f"/api/v1{path}", headers=self.bearer)
            for path in API_READS
        }
        calls |= {
            "POST /classify": partial(post, "/classify", texts),
            "POST /decisions": decide,
            "POST /actions/{batch}/undo": lambda: post(f"/actions/{batches.pop()}/undo", None),
            "POST /fields/{field}/revisions": revise,
        }
        return {name: self.p95(call) for name, call in calls.items()}

    def get(self, path: str, **options: object) -> None:
        self.session.get(path.format_map(self), **options)

    def decide(self) -> None:
        flag, field, _ = next(self.undecided)
        verdict = {"token": uuid4(), "flag": flag, "verdict": "dismissed"}
        path = f"/review/descriptions/{field}/decide/"
        self.session.post(path, verdict, headers={"X-Requested-With": "fetch"})

    def p95(self, request: Callable[[], object]) -> float:
        return 1000 * statistics.quantiles([_seconds(request) for _ in range(self.count)], n=20)[-1]


def command_seconds(installation: Any) -> dict[str, float]:
    write_finding_aid(installation.folder / "one-more.xml", 200, seed=-1, full_length=True)
    rows = "".join(f"Letter {n} from Mrs John {name}\n" for n, name in enumerate(SURNAMES))
    (installation.folder / "rows.csv").write_text(f"text\n{rows}")
    return {line: _seconds(partial(installation.run, *line.split())) for line in COMMANDS}


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
