import pytest

from catalog_review.catalog.shelves import shelf_place
from tests.factories import make_fonds, unit_titled


def unit(container="", *children, **details):
    return {"title": "Unit", "container": container, "children": children, **details}


def sought(container="", *children):
    return unit(container, *children, title="Sought")


@pytest.mark.parametrize(
    ("series", "place"),
    [
        ([unit("Box 1", sought("Folder 2"))], "Box 1, Folder 2"),
        ([unit("Box 1", unit("", unit("Folder 2", sought())))], "Box 1, Folder 2"),
        (
            [unit("Box 1, Folders 1-9", unit("Folder 2", sought("Item 3")))],
            "Box 1, Folder 2, Item 3",
        ),
        ([unit("Box 1", unit("Folder 1"), unit("Box 1, Folder 2"), sought())], "Box 1"),
        ([unit("Box 1-20", unit("Box 4", sought()))], "Box 4"),
        ([unit("Box 1", sought("Folder 2, Box 4"))], "Folder 2, Box 4"),
        ([unit("Box 1", sought("Reel 7"))], "Reel 7"),
        ([unit("", sought("Folder 2"))], "Folder 2"),
        # The box is given only where it changes.
        ([unit("Box 1", unit(), unit("Box 12"), unit(), sought())], "Probably Box 12"),
        ([unit("Box 3, Folder 1"), sought("Folder 2")], "Probably Box 3, Folder 2"),
        ([unit("Box 1", unit("Box 2-4"), sought())], ""),
        ([unit("Box 1", unit("Box 2, Box 3"), sought())], ""),
        ([unit("Box 1", unit("Box 2", internal=True), sought())], ""),
        ([unit("", unit("Box 1")), unit("", sought())], ""),
        ([unit("Box 1"), sought("", unit("Box 2"))], ""),
    ],
)
def test_a_unit_is_given_its_box(db, series, place):
    make_fonds(children=series)
    found = unit_titled("Sought")
    assert shelf_place(found, found.ancestors()) == place
