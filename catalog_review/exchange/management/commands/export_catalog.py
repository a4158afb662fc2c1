from pathlib import Path, PurePath
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from catalog_review.exchange.exporting import atom
from catalog_review.exchange.exporting.sheets import change_log
from catalog_review.exchange.exporting.sources import export_sources, exportable_sources, free_name
from catalog_review.formats import spreadsheet


class Command(BaseCommand):
    help = "Write every source back in its own format, with its revisions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", required=True, type=Path, metavar="DIR")
        parser.add_argument(
            "--as",
            dest="form",
            choices=("source", "atom-update", "change-log"),
            default="source",
            help="write update files for AtoM, or one change log, instead",
        )

    def handle(self, *args: Any, out: Path, form: str, **options: Any) -> None:
        if not exportable_sources().exists():
            self.stderr.write("Nothing has been imported, so there is nothing to export.", str)
        out.mkdir(parents=True, exist_ok=True)
        if form == "source":
            self.write_sources(out)
        elif form == "atom-update":
            self.write_atom_updates(out)
        else:
            self.write_sheet(out / "change-log.xlsx", change_log())

    def write_sources(self, out: Path) -> None:
        failures = []
        for source, exported in export_sources(out):
            lines = [f"{source.name}: {message}" for message in exported.messages]
            if exported.path is None:
                failures += lines
                continue
            self.stdout.write(str(exported.path))
            for line in lines:
                self.stderr.write(line, str)
        if failures:
            raise CommandError("\n".join(failures))

    def write_atom_updates(self, out: Path) -> None:
        taken: set[str] = set()
        for source in exportable_sources().filter(format__in=atom.FORMATS).order_by("pk"):
            update, stem = atom.update_for(source), PurePath(source.name).stem
            if update.rows:
                path = out / free_name(f"{stem}-atom-update.csv", taken)
                path.write_bytes(update.csv())
                self.stdout.write(str(path))
            if update.by_hand:
                count = len(update.by_hand)
                self.stderr.write(f"{source.name}: changes that AtoM cannot apply: {count}.", str)
                self.write_sheet(
                    out / free_name(f"{stem}-by-hand.xlsx", taken), update.by_hand_sheet()
                )

    def write_sheet(self, path: Path, sheet: spreadsheet.Sheet) -> None:
        with path.open("wb") as file:
            spreadsheet.write(file, "xlsx", [sheet])
        self.stdout.write(str(path))
