from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from catalog_review.operations.backups.writing import empty_installation_warning, write_backup


class Command(BaseCommand):
    help = "Save the whole installation in one file. People can go on working meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        if not write_backup(out):
            self.stderr.write(empty_installation_warning(), str)
        self.stdout.write(f"Saved {out}")
