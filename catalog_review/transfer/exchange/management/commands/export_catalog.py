from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from catalog_review.core.formats import spreadsheet
from catalog_review.core.outputs import move_into_place, staging_folder
from catalog_review.transfer.exchange.exporting import atom
from catalog_review.transfer.exchange.exporting.downloads import (
    NOTHING_CHANGED,
    digest_of,
    is_download,
    remember_download,
)
from catalog_review.transfer.exchange.exporting.sheets import change_log
from catalog_review.transfer.exchange.exporting.sources import (
    export_sources,
    exportable_sources,
    free_name,
)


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
        parser.add_argument(
            "--answer", choices=atom.ANSWERS, help="to the question that an AtoM update may ask"
        )
        parser.add_argument(
            "--changed",
            action="store_true",
            help="write only the files that differ from those that were last imported",
        )
        parser.add_argument(
            "--overwrite", action="store_true", help="also replace files that no export wrote"
        )

    def handle(self, *args: Any, out: Path, form: str, overwrite: bool, **options: Any) -> None:
        if options["changed"] and form != "source":
            raise CommandError(f"--changed chooses among sources. It cannot go with --as {form}.")
        self.changed_only = options["changed"]
        if not exportable_sources().exists():
            self.stderr.write("Nothing has been imported, so there is nothing to export.", str)
        self.failures: list[str] = []
        self.answer = atom.answer_in(options)
        writers = {"source": self.sources, "atom-update": self.atom_updates}
        with staging_folder(out) as aside:
            for draft in writers.get(form, self.change_log)(aside):
                target = out / draft.name
                if not (overwrite or _is_replaceable(target, draft)):
                    self.failures.append(
                        f"{target} is not a file that an export wrote, or it has been changed "
                        "since, so it was left alone. Choose another folder, or add --overwrite."
                    )
                    draft.unlink()
                    continue
                remember_download(draft)
                move_into_place(draft, target)
                self.stdout.write(str(target))
        if self.failures:
            raise CommandError("\n".join(self.failures))

    def sources(self, folder: Path) -> Iterator[Path]:
        is_any_changed = False
        for source, exported in export_sources(folder, self.changed_only):
            is_any_changed |= not exported.is_unchanged
            lines = [f"{source.name}: {message}" for message in exported.messages]
            if exported.path:
                yield exported.path
            elif not exported.is_unchanged:
                self.failures += lines
                continue
            for line in lines:
                self.stderr.write(line, str)
        if self.changed_only and not is_any_changed:
            self.stderr.write(NOTHING_CHANGED, str)

    def atom_updates(self, folder: Path) -> Iterator[Path]:
        taken: set[str] = set()
        for source in exportable_sources().filter(format__in=atom.FORMATS).order_by("pk"):
            update, stem = atom.update_for(source, self.answer), PurePath(source.name).stem
            if (asked := update.question) and self.answer is None:
                choices = f"--answer yes: {asked.yes}" + f"\n  --answer no: {asked.no}" * bool(
                    asked.no
                )
                self.stderr.write(f"{source.name}: {asked.text}\n  {choices}", str)
            if update.rows:
                path = folder / free_name(f"{stem}-atom-update.csv", taken)
                path.write_bytes(update.csv())
                yield path
                for command in update.commands:
                    self.stderr.write(f"{source.name}: in AtoM, run: {command}", str)
            if update.by_hand:
                count = len(update.by_hand)
                self.stderr.write(f"{source.name}: changes that AtoM cannot apply: {count}.", str)
                name = free_name(f"{stem}-by-hand.xlsx", taken)
                yield _workbook(folder / name, update.by_hand_sheet())

    def change_log(self, folder: Path) -> Iterator[Path]:
        yield _workbook(folder / "change-log.xlsx", change_log())


def _workbook(path: Path, sheet: spreadsheet.Sheet) -> Path:
    with path.open("wb") as file:
        spreadsheet.write(file, "xlsx", [sheet])
    return path


def _is_replaceable(target: Path, draft: Path) -> bool:
    """Only if nothing of a person's would be lost."""
    if not target.exists():
        return True
    present = digest_of(target)
    return is_download(present) or present == digest_of(draft)
