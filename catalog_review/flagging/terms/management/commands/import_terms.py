import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.core.jobs.runner import wait_for
from catalog_review.flagging.terms.editing import import_terms
from catalog_review.flagging.terms.files import read_terms


class Command(BaseCommand):
    help = "Import a term list from a CSV, XLSX or text file, and search the catalogue for it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--list", help="the list to make or add to (default: the file's name)")
        parser.add_argument(
            "--category", help="for terms that have none (default: the list's name)"
        )
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["list"] or options["file"].stem
        read = read_terms(options["file"], options["category"] or name)
        term_list, added = import_terms(name, read.terms, None)
        for rescan in Job.objects.filter(kind="terms.rescan", state__in=UNFINISHED):
            self.stderr.write("Searching the catalogue…")
            wait_for(rescan)
        if options["json"]:
            categories = Counter(term.category for term in read.terms)
            counts = {"terms": len(read.terms), "added": added, "categories": categories}
            self.stdout.write(json.dumps({"list": term_list.name, **counts}))
        else:
            self.stdout.write(read.outcome(term_list, added))
