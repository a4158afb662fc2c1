from contextlib import closing

import pytest

from catalog_review.catalog.models import Field, Fonds
from catalog_review.transfer.remote.archivesspace import transfers
from catalog_review.transfer.remote.fetching import connections
from catalog_review.transfer.remote.models import Connection
from tests.exchange.helpers import load, rewrite

from .aspace_server import PASSWORD, AspaceServer
from .atom_server import AtomServer
from .helpers import outcomes
from .loopback import work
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
def atom():
    with closing(AtomServer()) as server:
        for name in "ABCDE":
            server.put(name, f"Papers of {name}")
        yield server


@pytest.fixture
def aspace(manager):
    with closing(AspaceServer()) as server:
        transfers.set_address(server.url, manager)
        yield server


@pytest.fixture
def fonds(aspace):
    load(aspace.export(include_uris=True), "reid.xml")
    return Fonds.objects.get()


@pytest.fixture
def fetch(aspace, manager, archivist):
    def start(everything=False, expect_error=False):
        if connection := Connection.objects.first():
            connections.start_fetch(connection, archivist, "ann", PASSWORD, everything)
        else:
            offer = connections.list_repositories(manager, aspace.url, "ann", PASSWORD)
            connections.connect(offer, "/repositories/2")
        job = work()
        assert bool(job.error) == expect_error, job.error
        # As if more time than a fetch's overlap had passed.
        aspace.changed_at.clear()
        return job.error or job.result

    return start


@pytest.fixture
def change(archivist):
    def replace(old, new):
        field = Field.objects.get(current__text__contains=old)
        return rewrite(field, field.current.text.replace(old, new), archivist)

    return replace


@pytest.fixture
def preview(archivist, aspace):
    def make(fonds=None):
        fonds = fonds or Fonds.objects.get(reference_code="MS.12")
        transfer = transfers.start_preview(fonds, archivist, "ann", PASSWORD)
        assert work().error == ""
        return transfer

    return make


@pytest.fixture
def send(archivist):
    def start(transfer):
        transfers.start_sending(transfer, archivist, "ann", PASSWORD)
        work()
        return outcomes(transfer)

    return start
