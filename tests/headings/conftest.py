import pytest


@pytest.fixture
def client(client_as, archivist):
    return client_as(archivist)
