import json
from argparse import ArgumentTypeError
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management.base import BaseCommand, CommandError, CommandParser

from catalog_review.core.jobs.runner import wait_for
from catalog_review.evidence.audits.export import as_json, as_lines
from catalog_review.evidence.audits.models import Audit, Scheme
from catalog_review.evidence.audits.search.setting import CLICK_MODELS, MOST_TOP, Setting
from catalog_review.evidence.audits.starting import DEFAULT_SEED, LARGEST_SEED, start_audit
from catalog_review.evidence.audits.tables import group_name, tidy_name

Options = dict[str, Any]
Paths = dict[str, Path | None]


def seed(text: str) -> int:
    if not 0 <= int(text) <= LARGEST_SEED:
        raise ArgumentTypeError(f"must be from 0 to {LARGEST_SEED}")
    return int(text)


def top(text: str) -> int:
    if not 2 <= int(text) <= MOST_TOP:
        raise ArgumentTypeError(f"must be from 2 to {MOST_TOP}")
    return int(text)


def share(text: str) -> float:
    if not 0 < float(text) < 1:
        raise ArgumentTypeError("a share lies between 0 and 1, such as 0.25")
    return float(text)


def baseline(text: str) -> tuple[str, float]:
    group, _, due = text.rpartition("=")
    if not group:
        raise ArgumentTypeError("write GROUP=SHARE, such as western=0.25")
    return tidy_name(group), share(due)


class Command(BaseCommand):
    help = "Run an audit on the catalogue or on a file, store its result and print it."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        files = {
            "hierarchy": "a scheme, as a table (id, parent, label, group, topic) or SKOS",
            "wording": "a table of biographies (text, gender, occupation)",
            "search": "an outside catalogue's results (rank, group, query)",
        }
        add = {}
        for kind, file in files.items():
            add[kind] = kinds.add_parser(kind, help=f"FILE is {file}").add_argument
            add[kind]("file", nargs="?", type=Path, metavar="FILE", help=file)
            add[kind]("--json", action="store_true", help="print JSON with unrounded figures")
            add[kind]("--seed", type=seed, default=DEFAULT_SEED)

        option = add["hierarchy"]
        option("--scheme", help="in place of FILE: arrangement, lcc, dewey or an upload's name")
        option("--compare", help="a second scheme: one of those names, or a file")
        option("--groups", nargs=2, type=tidy_name, help="the two groups of FILE to compare")
        option("--items", help="stated, people, none, or a table of items")
        option("--item-groups", nargs=2, type=group_name, help="the table's two groups to compare")
        option("--baseline", type=baseline, metavar="GROUP=SHARE", help="due share of categories")
        option("--item-baseline", type=baseline, metavar="GROUP=SHARE", help="due share of items")

        option = add["wording"]
        option("--column", help="the column of FILE to read (default: lead, else text)")
        option("--lexicon", type=Path, help="the MPQA Subjectivity Lexicon, as .tff or a table")

        option = add["search"]
        option("--attribute", help="a column of FILE, or fonds, language, century, level or gender")
        option("--query", action="append", help="repeat it for other words for the same subject")
        option("--records", type=Path, help="a table (id, group) of the units to search in")
        option("--input", choices=["balanced", "skewed"], help="what FILE's search was run on")
        option("--groups", nargs="+", help="groups that were due but may be absent from FILE")
        option("--top", type=top, default=Setting.top)
        option("--click-model", choices=CLICK_MODELS, default=Setting.click_model)
        option("--threshold", type=share, default=Setting.threshold)

    def handle(self, *args: Any, **given: Any) -> None:
        readers = {"hierarchy": _hierarchy, "wording": _wording, "search": _search}
        options, paths = readers[given["kind"]](given)
        if missing := [path for path in paths.values() if path and not path.is_file()]:
            raise CommandError(f"There is no file {missing[0]}.")
        with ExitStack() as stack:
            files = {
                role: File(stack.enter_context(path.open("rb")))
                for role, path in paths.items()
                if path
            }
            chosen = {name: value for name, value in options.items() if value}
            audit = start_audit(given["kind"], chosen, files, given["seed"])
        self.stderr.write(f"Running the {str(audit).lower()}…", style_func=str)
        self._finish(audit)
        if given["json"]:
            self.stdout.write(json.dumps(as_json(audit), indent=2))
        else:
            self.stdout.write("\n".join(as_lines(audit)))

    def _finish(self, audit: Audit) -> None:
        job = audit.job
        assert job
        wait_for(job)
        audit.refresh_from_db()
        if not audit.finished_at:
            raise CommandError(job.error or "The audit was cancelled.")


def _scheme_name(text: str | None) -> str | None:
    return dict(Scheme.Kind.choices).get(text or "", text)


def _hierarchy(given: Options) -> tuple[Options, Paths]:
    if given["file"] and given["scheme"]:
        raise CommandError("Give FILE or --scheme, not both.")
    items = given["items"] or ("none" if given["file"] else "stated")
    from_table = items not in ("stated", "people", "none")
    second = Path(given["compare"]) if Path(given["compare"] or "").is_file() else None
    options = {
        "scheme": None if given["file"] else _scheme_name(given["scheme"] or "arrangement"),
        "second_scheme": None if second else _scheme_name(given["compare"]),
        "groups": given["groups"],
        "items": "table" if from_table else items,
        "item_groups": given["item_groups"],
        "baseline": given["baseline"],
        "item_baseline": given["item_baseline"],
    }
    table = Path(items) if from_table else None
    return options, {"scheme": given["file"], "second_scheme": second, "items": table}


def _wording(given: Options) -> tuple[Options, Paths]:
    if given["column"] and not given["file"]:
        raise CommandError("--column needs FILE.")
    return {"column": given["column"]}, {"table": given["file"], "lexicon": given["lexicon"]}


def _search(given: Options) -> tuple[Options, Paths]:
    for name in ("query", "records") if given["file"] else ("input", "groups"):
        if given[name]:
            raise CommandError(f"--{name} {'cannot go with' if given['file'] else 'needs'} FILE.")
    options = {name: given[name] for name in ("attribute", "input", "groups")}
    options["queries"] = given["query"]
    options["setting"] = {name: given[name] for name in ("top", "click_model", "threshold")}
    return options, {"table": given["file"], "groups": given["records"]}
