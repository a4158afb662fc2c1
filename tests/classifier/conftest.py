import pytest

from classifiers import store
from classifiers.contract import Description


@pytest.fixture(scope="session")
def model():
    return store.load()


@pytest.fixture(scope="session")
def spans(model):
    """The shipped model's spans of some codes in a text, keyed by their words."""

    def find(text, *codes, field="Scope and Contents"):
        [prediction] = model.classify([Description(text, field)])
        return {text[s.start : s.end]: s for s in prediction.spans if s.code in codes}

    return find
