import pytest

from catalog_review.core.formats.dates import parse_years
from catalog_review.core.formats.languages import language_codes
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.text import clean_text


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("c.1901", (1901, 1901)),
        ("1914–18", (1914, 1918)),
        ("1901-3", (1901, 1903)),
        ("1901-05", (1901, 1901)),
        ("1901-03-25/1910-12-31", (1901, 1910)),
        ("19010325", (1901, 1901)),
        ("25/03/1901", (1901, 1901)),
        ("3 May 1901 - 14 June 1902", (1901, 1902)),
        ("1890s-1920's", (1890, 1929)),
        ("[189-?]", (1890, 1899)),
        ("18uu", (1800, 1899)),
        ("19th-early 20th century", (1800, 1999)),
        ("0950/1020", (950, 1020)),
        ("18-19 May", (None, None)),
        ("0/9999", (None, None)),
        ("n.d.", (None, None)),
    ],
)
def test_years(text, years):
    assert parse_years(text) == years


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("en-GB", ["eng"]),
        ("srp", ["srp"]),
        ("eng; fra", ["eng", "fre"]),
        ("It is in Welsh, Latin script", ["wel"]),
        ("und", []),
    ],
)
def test_languages(text, codes):
    assert language_codes(text) == codes


def test_typed_text_takes_its_normal_form():
    assert clean_text(" Zoe\u0308\t wrote \r\n\r\n \r\nA\x0bB\xa0C ") == "Zoë wrote\n\nA\nB C"


@pytest.mark.parametrize("character", ["\x00", "\x1f", "\ud800", "\uffff"], ids=ascii)
def test_characters_that_xml_cannot_hold_are_refused(character):
    with pytest.raises(FormatError, match="position 2"):
        clean_text(f"a{character}")
