import pytest

from catalog_review.flagging.projects.models import Project
from tests.factories import make_fonds
from tests.review.support import FINDINGS, raise_flags


@pytest.fixture
def estates(db):
    """Two fonds, each with flags on gender, slavery and faith."""
    made = [
        make_fonds(
            f"{name} estate papers",
            [
                {"title": f"{name} letters", "scope": "From Mrs Tom Ashby."},
                {"title": f"{name} ledger", "scope": "Lists slaves, for the chairman."},
                {"title": f"{name} tract", "scope": "On the heathen."},
                {"title": f"{name} lists", "scope": "Of slaves sold."},
            ],
        )
        for name in ("Ashby", "Orr")
    ]
    terms = [("slaves", "Term: Slavery"), ("heathen", "Term: Faith")]
    raise_flags([*FINDINGS, *((words, code, "", 1.0, "", "medium") for words, code in terms)])
    return made


@pytest.fixture
def project(estates):
    made = Project.objects.create(name="Slavery, phase 1", topics=["Slavery"])
    made.fonds.add(estates[0])
    return made
