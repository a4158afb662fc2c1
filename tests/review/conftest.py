import pytest

from catalog_review.core.accounts.models import Role, User
from tests.factories import make_fonds, make_user
from tests.review.support import raise_flags


@pytest.fixture
def papers(db):
    fonds = make_fonds(
        "Ashby papers",
        [
            {"title": "Letters", "scope": "Letters from Mrs Tom Ashby.", "written_year": 1971},
            {"title": "Minutes", "scope": "Signed by the chairman.", "written_year": 2004},
            {"title": "Diary", "scope": "Kept by a pilot and his wife."},
        ],
    )
    raise_flags()
    return fonds


@pytest.fixture
def colleague(db):
    user = make_user(Role.ARCHIVIST, "colleague")
    User.objects.filter(pk=user.pk).update(name="Fictional Colleague")
    user.refresh_from_db()
    return user
