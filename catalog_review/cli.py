"""The `catalog-review` command."""

import gc
import os
import sqlite3
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, execute_from_command_line
from django.db import DatabaseError

from catalog_review.core.disk import disk_problem
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from classifiers.contract import ModelError

# These need no database, or must find it as it is.
UNPREPARED = {
    "backup",
    "check",
    "evaluate",
    "help",
    "makemigrations",
    "restore",
    "showmigrations",
    "train",
}

USAGE = """Usage: catalog-review COMMAND [options]

  serve            Start the application and open it in the browser
  import_catalog   Import files, folders or zips, and classify them
  export_catalog   Write every source back with its revisions
  export_flags     Write the flags as CSV or XLSX
  report           Write the managers' report as HTML or XLSX
  audit            Run the hierarchy, wording or search audit
  classify         Classify the rows of a CSV file, storing nothing
  import_terms     Import a term list
  train, evaluate  Train or cross-validate a model on a coded corpus
  backup, restore  Save or bring back a whole installation
  account_link     Print a link that creates the first account or resets a password
  worker           Run background jobs
  scheduler        Wake the Celery workers for jobs that are due

`catalog-review COMMAND --help` explains each one."""


def main() -> None:
    """Run a command, and end a foreseeable failure with its cause instead of a traceback."""
    try:
        _run(sys.argv[1:])
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Keep the final flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (Refused, FormatError, ModelError, ImproperlyConfigured) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        problem, place = disk_problem(error), f" ({error.filename})" * bool(error.filename)
        sys.exit(f"Error: {problem}{place}" if problem else f"Error: {error}")
    except (DatabaseError, sqlite3.Error) as error:
        sys.exit(f"Error: the database could not be used. {disk_problem(error) or error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run(arguments: list[str]) -> None:
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print(USAGE)
        return
    if arguments == ["--version"]:
        print(version("catalog-review"))
        return
    # At its default, the collector takes a third of the time of starting and of migrating.
    gc.set_threshold(200_000, 20, 100)
    os.environ["DJANGO_SETTINGS_MODULE"] = "catalog_review.settings"
    django.setup()
    if arguments[0] not in UNPREPARED and not {"-h", "--help"} & set(arguments):
        from catalog_review.operations.server.preparation import prepare_installation

        # A worker left on an older release must not put its own model back.
        prepare_installation(choose_model=arguments[0] not in ("worker", "scheduler"))
    # Those checks are for developers, and loading every page for them slows each command.
    if arguments[0] != "runserver":
        BaseCommand.requires_system_checks = []
    # What is loaded by now stays. Neither later collections nor the one at exit need walk it.
    gc.freeze()
    execute_from_command_line(["catalog-review", *arguments])
