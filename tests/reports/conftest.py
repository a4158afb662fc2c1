import pytest

from catalog_review.core.formats.records import FieldRecord
from tests.factories import make_fonds, run_jobs


@pytest.fixture
def fonds(db):
    """A fictional fonds with a series, a subseries, and a little of everything."""
    letters = {
        "title": "Correspondence",
        "level": "series",
        "children": [
            {
                "title": "Letter from Mrs John Hale",
                "material_languages": ["eng", "fre"],
                "written_year": 1985,
            },
            {"title": "Card from Mrs John Hale", "written_year": 1978},
            {
                "title": "Business letters",
                "children": [
                    {"title": "Minutes", "scope": "Signed by the chairman. She sent her regrets."},
                    {"title": "Portrait of Tom Reed and his wife", "written_year": 2004},
                ],
            },
        ],
    }
    others = [
        {"title": "Lettres de la famille", "description_language": "fre"},
        {
            "title": "Deeds",
            "scope": FieldRecord("scope", "Mrs Basil Quince signed.", internal=True),
        },
        {"title": "Secret diary of Mrs Hugh Vane and the duchess", "draft": True},
    ]
    made = make_fonds("Hale papers", [letters, *others], reference_code="HAL")
    run_jobs()
    return made
