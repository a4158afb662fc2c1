from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from catalog_review.catalog.visibility import staff_versions
from catalog_review.core.formats import spreadsheet
from catalog_review.core.outputs import atomic_write
from catalog_review.flagging.analysis.models import STANDING, Flag
from catalog_review.flagging.review.models import Comment
from catalog_review.transfer.exchange.exporting.sheets import flag_list


class Command(BaseCommand):
    help = "Write the flags as CSV or XLSX. Flags on restricted versions are left out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        kind = spreadsheet.kind_of(out)
        flags = Flag.objects.filter(STANDING, staff_versions("revision", "field__"))
        with atomic_write(out) as draft, draft.open("wb") as file:
            spreadsheet.write(
                file, kind, [flag_list(flags, Comment.objects.filter(revision__restriction=None))]
            )
        self.stdout.write(str(out))
