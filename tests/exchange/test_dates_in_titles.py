import pytest

from catalog_review.catalog.models import Fonds
from tests.exchange.helpers import changed, ead, exported, load, rewrite

pytestmark = pytest.mark.django_db


def with_title(title):
    return ead("Letter").replace("<unittitle>Oake papers<", f"<unittitle>{title}<")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (
            "Papers<unitdate>1907</unitdate><unitdate>(bulk 1940)</unitdate>",
            "Papers 1907 (bulk 1940)",
        ),
        ("<emph>Papers</emph>,<unitdate>undated</unitdate>", "Papers, undated"),
        ("Papers (<unitdate>1907</unitdate>)", "Papers (1907)"),
        ("Papers<unitdate>, 1907</unitdate><unitdate/>", "Papers, 1907"),
    ],
)
def test_a_date_is_not_run_into_its_title(written, read):
    load(with_title(written))
    assert Fonds.objects.get().title == read


@pytest.mark.parametrize(
    ("revised", "written"),
    [
        ("Ann Oake Papers 1907", b"Ann Oake Papers <unitdate>1907</unitdate>"),
        ("Ann Oake Papers1907", b"Ann Oake Papers<unitdate>1907</unitdate>"),
    ],
)
def test_such_a_title_is_revised_and_comes_back_without_a_conflict(
    archivist, tmp_path, revised, written
):
    load(with_title("Mrs Oake Papers<unitdate>1907</unitdate>"))
    rewrite("Mrs Oake Papers 1907", revised, archivist)

    file = exported(tmp_path)["oake.xml"]

    assert written in file
    assert "conflicts" not in changed(load(file))
