from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from catalog_review.operations.backups.restoring import restore_backup


class Command(BaseCommand):
    help = "Bring an installation back from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="replace existing data, after backing it up"
        )

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        if replaced := restore_backup(file, overwrite):
            self.stdout.write(f"The data that was here is saved in {replaced}")
        self.stdout.write(f"Restored {file}")
