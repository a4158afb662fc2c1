"""Initialise or upgrade an installation at start-up."""

import sys
import time

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from catalog_review.catalog.triggers import install_triggers, triggers_installed
from catalog_review.core.database import on_postgresql
from catalog_review.core.jobs.models import UNFINISHED, Job, State
from catalog_review.core.jobs.runner import POLL_SECONDS, run_next
from catalog_review.flagging.analysis.active_model import adopt_shipped_model
from catalog_review.flagging.terms.starter import install_starter_list
from catalog_review.operations.backups.installation import applied_migrations, migration_lock
from catalog_review.operations.backups.writing import write_safety_backup
from catalog_review.operations.server.new_database import create_tables
from catalog_review.transfer.exchange.importing.intake import queue_imports
from catalog_review.transfer.exchange.importing.pipeline import UNDER_WAY
from catalog_review.transfer.exchange.models import Import


def prepare_installation(choose_model: bool = True) -> None:
    with migration_lock():
        _migrate()
        # A migration that was interrupted never reached the step that installs them.
        if not triggers_installed():
            install_triggers()
        if choose_model:
            adopt_shipped_model()
        install_starter_list()
        _finish_reading_again()


def _migrate() -> None:
    own, executor = applied_migrations(), MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if own and not on_postgresql():
        print(f"Backed up before upgrading: {write_safety_backup('upgrade')}", file=sys.stderr)
    print("Preparing the database…", file=sys.stderr)
    # PostgreSQL's full-text index is made only by a migration.
    if on_postgresql() or connection.introspection.table_names():
        call_command("migrate", verbosity=0, interactive=False)
    else:
        create_tables(executor.loader.graph.nodes)


def _finish_reading_again() -> None:
    """A migration asks for this where an earlier release took private text for public."""
    waiting = Import.objects.filter(purpose=Import.Purpose.REREAD, state__in=UNDER_WAY)
    if unqueued := list(waiting.filter(job=None)):
        with transaction.atomic():
            queue_imports(unqueued, None, "Checking what is public in")
    jobs = Job.objects.filter(pk__in=waiting.values("job"), created_by=None)
    if jobs.exists():
        print("Checking what is public in the imported files…", file=sys.stderr)
        jobs.filter(state=State.FAILED).update(state=State.QUEUED, attempts=0)
    while jobs.filter(state__in=UNFINISHED).exists():
        if not run_next(jobs):
            time.sleep(POLL_SECONDS)
