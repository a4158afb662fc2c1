import io

from django.urls import reverse

from catalog_review.core.jobs.queue import cancel, retry
from catalog_review.core.jobs.runner import run_due
from catalog_review.transfer.exchange.importing.intake import import_files
from tests.exchange.helpers import ead, load, queue


def test_jobs_says_what_became_of_an_import(client_as, manager):
    def jobs():
        return client_as(manager).get(reverse("jobs:index")).text

    load("<ead><archdesc>", "broken.xml")
    assert ">Refused<" in jobs() and "Finished" not in jobs()

    files = {"oake.xml": ead("Letter").encode(), "bad.xml": b"<ead><archdesc>"}
    upload = import_files((name, io.BytesIO(content)) for name, content in files.items())
    run_due(kind="exchange.import")
    assert ">Partly refused<" in jobs() and "1 file imported, 1 file refused." in jobs()
    assert upload.get_absolute_url() in jobs()


def test_the_files_of_a_cancelled_import_are_not_said_to_be_waiting(client_as, manager):
    upload, client = queue(ead("Letter")), client_as(manager)
    job = upload.imports.get().job

    cancel(job)
    page = client.get(upload.get_absolute_url()).text
    assert ">Not imported<" in page and ">Waiting<" not in page
    assert "1 file not imported." in client.get(reverse("jobs:index")).text

    retry(job)
    assert ">Waiting<" in client.get(upload.get_absolute_url()).text
