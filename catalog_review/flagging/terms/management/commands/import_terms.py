import json
from argparse import ArgumentParser, BooleanOptionalAction
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from catalog_review.core.errors import Refused
from catalog_review.core.formats.tables.grid import header_key
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.core.jobs.runner import wait_for
from catalog_review.flagging.terms import importing
from catalog_review.flagging.terms.files.columns import Use
from catalog_review.flagging.terms.files.languages import language_code
from catalog_review.flagging.terms.files.layout import Layout, Mapping
from catalog_review.flagging.terms.files.reading import TermFile, describe, open_list, read_terms

_TERM_USES = {Use.TERM, Use.TERMS_OF_CATEGORY}


class Command(BaseCommand):
    help = "Import a term list (CSV, XLSX, text or SKOS), and search the catalogue for it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--list", help="the list to make or add to (default: the file's name)")
        add("--category", help="for terms that have none (default: the list's name)")
        add(
            "--language",
            metavar="CODE",
            help="of the terms, such as nl (default: what the file says, or else every language)",
        )
        add(
            "--column",
            action="append",
            default=[],
            metavar="NAME=USE",
            help=f"read a column, given by heading or number, as one of: {', '.join(Use.values)}",
        )
        add("--headings", action=BooleanOptionalAction, help="whether the first row is headings")
        add(
            "--as-written",
            action=BooleanOptionalAction,
            help="whether brackets, slashes and commas are part of the terms",
        )
        add("--preview", action="store_true", help="print the terms as read, and add nothing")
        add("--yes", action="store_true", help="go on even if the layout is only a guess")
        add("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["list"] or options["file"].stem
        language = language_code(options["language"] or "")
        if language is None:
            raise Refused("Give the language as a code of two letters, such as en or nl.")
        layout = open_list(options["file"])
        mapping, is_told = _mapping(layout, options)
        if layout.doubt and not (is_told or options["yes"] or options["preview"]):
            raise Refused(_unsure(layout, mapping))
        read = read_terms(layout, mapping, options["category"] or name, language)
        if options["preview"]:
            additions = importing.planned(name, read)
            self._print_terms(read)
            self.stderr.write(f"Read as {describe(layout, mapping)}. Nothing was added.")
        else:
            additions = importing.import_file(name, read, None)
            for rescan in Job.objects.filter(kind="terms.rescan", state__in=UNFINISHED):
                self.stderr.write("Searching the catalogue…")
                wait_for(rescan)
            said = f"Read as {describe(layout, mapping)}. {importing.outcome(additions, read)}"
            self.stdout.write(_as_json(additions, read) if options["json"] else said)
        for caution in (*layout.remarks, *importing.cautions(additions, read)):
            self.stderr.write(caution)

    def _print_terms(self, read: TermFile) -> None:
        for language, terms in sorted(read.terms.items()):
            for term in terms:
                notes = (term.suggestion, term.advice, term.explanation, term.except_phrases)
                cells = (" | ".join(term.forms), term.category, language, term.priority, *notes)
                self.stdout.write("\t".join(" ".join(cell.split()) for cell in cells))


def _mapping(layout: Layout, options: dict[str, Any]) -> tuple[Mapping, bool]:
    """The guess as the options correct it, and whether they say where the terms are."""
    guess, keys = layout.guess, [header_key(cell) for cell in layout.rows[0].cells]
    told, has_headings = {}, guess.has_headings
    for given in options["column"]:
        column, _, use = given.rpartition("=")
        if use not in Use.values:
            raise Refused(f"Write --column NAME=USE, where USE is one of: {', '.join(Use.values)}.")
        if column in map(str, range(1, len(keys) + 1)):
            told[int(column) - 1] = Use(use)
        elif header_key(column) in filter(None, keys):
            told[keys.index(header_key(column))], has_headings = Use(use), True
        else:
            raise Refused(f"The file has no column “{column}”. {_first_row(layout)}")
    is_told = not _TERM_USES.isdisjoint(told.values())
    uses = tuple(
        told.get(at, Use.NOTHING if is_told and use in _TERM_USES else use)
        for at, use in enumerate(guess.uses)
    )
    has_headings = has_headings or Use.TERMS_OF_CATEGORY in uses
    headings, as_written = options["headings"], options["as_written"]
    mapping = Mapping(
        uses,
        has_headings if headings is None else headings,
        guess.as_written if as_written is None else as_written,
    )
    return mapping, is_told


def _unsure(layout: Layout, mapping: Mapping) -> str:
    used = [(at, use) for at, use in enumerate(mapping.uses, 1) if use != Use.NOTHING][:3]
    example = " ".join(f"--column {at}={use}" for at, use in used or [(1, Use.TERM)])
    return (
        f"Nothing was added, because the layout is not certain. {layout.doubt}\n"
        f"{_first_row(layout)}\n"
        f"The best guess is {describe(layout, mapping)}.\n"
        "See what that gives with --preview, and accept it with --yes. Or say what the columns "
        f"hold, as in {example}. The page More → Term lists → Import a list does the same."
    )


def _first_row(layout: Layout) -> str:
    return f"The first row has: {', '.join(layout.rows[0].cells)[:300]}."


def _as_json(additions: list[importing.Addition], read: TermFile) -> str:
    lists = [
        {"list": one.term_list.name, "language": one.term_list.language, "added": len(one.new)}
        for one in additions
    ]
    return json.dumps(
        {
            "list": additions[0].term_list.name,
            "terms": len(read.all_terms) + read.repeated,
            "added": sum(len(one.new) for one in additions),
            "categories": Counter(term.category for term in read.all_terms),
            "lists": lists,
        }
    )
