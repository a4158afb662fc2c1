import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils import timezone
from tqdm import tqdm

from catalog_review.core.jobs.models import UNFINISHED, Job, Lane, State
from catalog_review.core.jobs.queue import family
from catalog_review.core.jobs.runner import wait_for
from catalog_review.core.sqlite import syncing_later
from catalog_review.core.text.counts import count_of
from catalog_review.transfer.exchange.importing import answers, intake, outcome, second_core
from catalog_review.transfer.exchange.models import Import, Upload

# How many times a step may fail, as on a full disk, before the command stops waiting for it.
PATIENCE = 4
HOW_TO_SHOW = "If it is public, say so on the file's page in the browser."


class Command(BaseCommand):
    help = "Import catalogue files, folders or zips, and wait until they are classified."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("sources", nargs="+", type=Path, metavar="SOURCE")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")
        parser.add_argument(
            "--yes", action="store_true", help="do not ask before withdrawing or changing much"
        )

    def handle(self, *args: Any, sources: list[Path], **options: Any) -> None:
        with syncing_later():
            items = list(intake.prepare_paths(sources))
        if all(item.state == Import.State.SKIPPED for item in items):
            raise CommandError(f"There are no catalogue files in {', '.join(map(str, sources))}.")
        upload = intake.start_upload(items, None, ask=not options["yes"])
        self.work_on(upload)
        unanswered = []
        while item := upload.imports.filter(state=Import.State.ASKING).order_by("pk").first():
            if self.is_wanted(item):
                answers.go_ahead(item, None)
                self.work_on(upload)
            else:
                unanswered.append(f"{item.name}: {item.messages[0]} To go ahead, add --yes.")
                answers.discard(item)

        report = outcome.report_of(upload)
        problems = [job.error for job in outcome.jobs_of(upload).filter(state=State.FAILED)]
        problems += unanswered
        if outcome.jobs_of(upload).filter(state=State.CANCELLED).exists():
            problems.append("The import was cancelled.")
        for file in report["files"]:
            lines = [f"{file['name']}: {message}" for message in file["messages"]]
            if hidden := "; ".join(f"{what} ({n:,})" for what, n in file["hidden"].items()):
                lines.append(f"{file['name']}: Hidden from volunteers: {hidden}. {HOW_TO_SHOW}")
            if file["state"] == Import.State.FAILED:
                problems += lines
            elif lines:
                self.stderr.write("\n".join(lines), style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps(report))
        elif report["units"] or report["withdrawn"] or not problems:
            self.stdout.write(
                count_of(report["units"], "unit")
                + ": {created:,} new, {updated:,} updated, {unchanged:,} unchanged, "
                "{withdrawn:,} withdrawn. Conflicts to resolve: {conflicts:,}.".format(**report)
            )
        if problems:
            raise CommandError("\n".join(dict.fromkeys(problems)))

    def is_wanted(self, item: Import) -> bool:
        if not sys.stdin.isatty():
            return False
        self.stderr.write(f"{item.name}: {item.messages[0]} Import it? [y/N] ", str, ending="")
        self.stderr.flush()
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def work_on(self, upload: Upload) -> None:
        """Earlier imports first: one that was interrupted must not land on top of this one."""
        open_jobs = Job.objects.filter(state__in=UNFINISHED)
        mine = outcome.jobs_of(upload).filter(parent=None).last()
        imports = Job.objects.filter(kind="exchange.import", pk__lte=mine.pk if mine else 0)
        unended = imports.filter(pk__in=open_jobs) | imports.filter(
            pk__in=open_jobs.values("parent")
        )
        for job in list(unended.order_by("pk")):
            family(job).filter(state=State.QUEUED).update(attempts=0, due_at=timezone.now())
            with (
                _helper(job),
                syncing_later(),
                tqdm(unit=" units", file=sys.stderr, disable=None, leave=False) as bar,
            ):
                wait_for(job, partial(_show, job, upload, bar))


def _show(job: Job, upload: Upload, bar: tqdm) -> None:
    if stuck := family(job).filter(state=State.QUEUED, attempts__gte=PATIENCE).first():
        raise CommandError(f"{stuck.error} Put that right, then import again.")
    if not bar.disable:
        progress = outcome.progress_of(upload)
        bar.n, bar.total = progress.done, progress.total or None
        bar.set_description(progress.label)


@contextmanager
def _helper(job: Job) -> Iterator[None]:
    """Celery has its own workers. A small import needs none, and no other sees a transaction."""
    is_alone = connection.in_atomic_block or (os.cpu_count() or 1) < 2
    if is_alone or job.lane != Lane.BULK or settings.REDIS_URL:
        yield
        return
    process = second_core.start(job.pk)
    yield
    process.terminate()
    process.join()
