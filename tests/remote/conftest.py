import io
from contextlib import closing

import pytest

from catalog_review.catalog.models import Fonds
from catalog_review.exchange.importing.intake import import_files
from catalog_review.jobs.runner import run_due
from catalog_review.remote.archivesspace.transfers import set_address

from .aspace_server import EXPORT, AspaceServer
from .oai_server import OaiServer


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def oai():
    with closing(OaiServer()) as server:
        for name in "ABCDE":
            server.put(name, f"Papers of {name}")
        server.now = "2026-01-11T08:00:00Z"
        yield server


@pytest.fixture
def aspace(manager):
    with closing(AspaceServer()) as server:
        set_address(server.url, manager)
        yield server


@pytest.fixture
def fonds(db):
    import_files([("reid.xml", io.BytesIO(EXPORT.encode()))])
    run_due(kind="exchange.import")
    return Fonds.objects.get()
