import pytest

from catalog_review.core.formats.headings import Authority, entries_in, parts_of
from catalog_review.flagging.headings.checking import checked_authority, checked_heading
from catalog_review.flagging.headings.known import shipped_changes
from catalog_review.flagging.headings.replacing import Replacement, Replacements
from classifiers.languages import ENGLISH
from classifiers.topics import TOPICS

CHANGES = Replacements(
    [
        Replacement("Slaves", "Enslaved persons", "lcsh", "urn:new"),
        Replacement("Slaves--Emancipation", "Emancipation", "lcsh"),
        Replacement("Gays", "Gay people--History", "local"),
    ]
)


@pytest.mark.parametrize(
    ("heading", "parts"),
    [
        ("Slaves--Virginia -- History—Sources", ["Slaves", "Virginia", "History", "Sources"]),
        ("Japan--History--1945---Sources", ["Japan", "History", "1945-", "Sources"]),
        ("Mills – Fife – 1900 – 1950", ["Mills", "Fife", "1900 – 1950"]),
        ("Afro-Americans", ["Afro-Americans"]),
    ],
)
def test_subdivisions_are_read_however_they_are_spaced(heading, parts):
    assert parts_of(heading) == parts


def test_a_field_may_hold_several_headings():
    text = "Mills; Fair (2nd : Perth; Ayr) |\n Looms ;"
    assert [text[a:b] for a, b in entries_in(text)] == ["Mills", "Fair (2nd : Perth; Ayr)", "Looms"]


@pytest.mark.parametrize(
    ("old", "source", "new", "claims"),
    [
        ("SLAVES.", "fast", "Enslaved persons.", ("lcsh", "urn:new")),
        ("Slaves -- Virginia.", "lcsh", "Enslaved persons -- Virginia.", ("lcsh", "")),
        ("Slaves--Virginia", "fast", "Enslaved persons--Virginia", ("", "")),
        ("Slaves--Emancipation--Ohio", "lcsh", "Emancipation--Ohio", ("lcsh", "")),
        ("Army—Gays.", "lcsh", "Army—Gay people—History.", ("local", "")),
    ],
)
def test_only_a_whole_heading_gets_the_uri(old, source, new, claims):
    replaced = CHANGES.apply(old, Authority("subject", source, "urn:old"))
    assert (replaced.text, replaced.authority) == (new, ("subject", *claims))


def test_words_inside_a_part_are_left():
    assert CHANGES.apply("Fugitive slaves--Ohio", Authority("subject")) is None


def test_shipped_changes_are_usable_and_final():
    changes = Replacements(shipped_changes())
    assert len(changes.by_key) == len(shipped_changes())
    for change in shipped_changes():
        assert checked_heading(change.new) == change.new
        assert checked_authority("", change.uri)[0] == ("lcsh" if change.uri else "")
        assert change.origin and not changes.apply(change.new, Authority("subject"))
    assert {one["topic"] for one in ENGLISH.files["headings.toml"]["change"]} <= set(TOPICS)
