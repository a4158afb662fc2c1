"""A fictional note is exported, read, revised and merged back into the stored JSON."""

import copy
import itertools
import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from catalog_review.core.formats.archivesspace.entities import decoded
from catalog_review.core.formats.archivesspace.rebasing import comparable
from catalog_review.core.formats.archivesspace.records import Rejected
from catalog_review.core.formats.archivesspace.wording import StoredText, readings_of_note
from catalog_review.core.formats.ead.reader import read
from catalog_review.core.formats.records import ReadLog
from catalog_review.core.formats.text import clean_text

from .aspace_export import Export
from .aspace_server import chronology, faults, listing, note, text

both_versions = pytest.mark.parametrize("ead3", [False, True])


def exported(stored, **options):
    """The texts that a reviewer sees."""
    records = {"r": {"id_0": "MS", "title": "Papers", "notes": [stored]}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.xml")
        path.write_bytes(Export(records, **options).resource("r").encode())
        [unit] = read(path, ReadLog())
    return [field.text for field in unit.fields[1:]]


def merged(stored, old, new, **options):
    stored = copy.deepcopy(stored)
    [seen] = [seen for seen in exported(stored, **options) if old in seen]
    StoredText(stored).find(seen).revise(seen, clean_text(seen.replace(old, new)))
    return stored


NOTES = {
    "chronology": note("bioghist", chronology(["1901", "A wife", "Wove"], ["1902", "Left", "Ill"])),
    "defined list": note("odd", listing("definedlist", {"label": "AR", "value": "A wife"})),
    "abstract with a blank line": note("abstract", "Letters.\n\nA wife wrote them."),
    "several strings": note("abstract", "Letters of a wife", "Diaries"),
    "CRLF": note("odd", "Letters of a wife.\r\n\r\nDiaries,\r\nmaps.\r\n"),
    "blank line with a space": note("odd", "Letters of a wife.\n \nDiaries.\n\tMaps."),
    "br": note("odd", "Letters<br>of a wife and<br></br>son"),
    "named reference": note("odd", "Mrs&nbsp;Reid, a wife.\n\nCaf&eacute; &c; R&D;"),
    "numbered reference": note("abstract", "Ren&#233;e, a wife, &#x2014; &amp;amp; co"),
    "reference beside a tag": note("odd", "<emph>Ren&#233;e</emph>&nbsp;the wife & co"),
    "curly quotes": note("odd", "The “good wife” of Reid’s"),
    "bare <": note("odd", "Aged < 9.\n\nLater a wife"),
    "own paragraphs": note("odd", "<p>A <emph>good</emph> wife</p>\n<p>Wove</p>"),
    "bibliography": note("bibliography", "See", "also", items=["The wife, 1901", "Looms"]),
    "index": note(
        "index", items=[{"type": "person", "value": "Reid's wife", "reference_text": "Box 1"}]
    ),
    "dimensions": note("dimensions", "Portrait of a wife,", "9 cm"),
    "unpublished paragraph": note("odd", "Letters.", text("Of a wife.", publish=False), "Maps."),
    "unpublished list": note("odd", "Letters.", listing("orderedlist", "A wife", publish=False)),
    "unpublished note": note("odd", "A wife", chronology(["1", "B"], publish=False), publish=False),
    "internal words": note("odd", '<p>Letters.</p><p audience="internal">Of a wife.</p>'),
}


@both_versions
@pytest.mark.parametrize("name", NOTES)
def test_only_the_revised_word_changes(name, ead3):
    after = merged(NOTES[name], "wife", "weaver", ead3=ead3, include_unpublished=True)
    assert json.dumps(after) == json.dumps(NOTES[name]).replace("wife", "weaver")


@pytest.mark.parametrize("name", NOTES)
def test_a_fetched_note_is_revised_in_the_same_way(name):
    stored = copy.deepcopy(NOTES[name])
    [(seen, internal, _)] = [one for one in readings_of_note(stored) if "wife" in one.text]
    assert internal == name.startswith(("unpublished", "internal"))
    StoredText(stored).find(seen).revise(seen, seen.replace("wife", "weaver"))
    assert json.dumps(stored) == json.dumps(NOTES[name]).replace("wife", "weaver")


@pytest.mark.parametrize(
    ("content", "old", "new", "after"),
    [
        ("One. Two.", ". ", ".\n\n", "One.\n\nTwo."),
        ("One.\n\nTwo.", "One.", "", "Two."),
        ("One.\n\nTwo.", ".\n\nT", ", t", "One, two."),
        ("He wed.\r\n\r\nHis wife wove.", "His wife", "Ann", "He wed.\r\n\r\nAnn wove."),
        ("He wed.\r\n\r\nShe wove.", "wed.", "wed. He left.", "He wed. He left.\r\n\r\nShe wove."),
        ("He wed.\r\n\r\nShe wove.", ". She", " and she", "He wed and she wove."),
        ("Aged < 9, a girl", "a girl", "a child", "Aged < 9, a child"),
        ("Aged < 9, a girl", ", a girl", "\nA child", "Aged &lt; 9<lb/>A child"),
        ("R &amp; D men", "men", "staff & co", "R &amp; D staff &amp; co"),
        ("A girl", "girl", "<b>child</b> &nbsp;", "A &lt;b>child&lt;/b> &amp;nbsp;"),
        ("Caf&eacute; men", "Café men", "Staff of Cafés", "Staff of Cafés"),
        ('The "men"', '"men"', "“men”", "The “men”"),
    ],
)
def test_mixed_content_is_revised_in_its_own_style(content, old, new, after):
    assert merged(note("odd", content), old, new) == note("odd", after)


@both_versions
@pytest.mark.parametrize(
    ("old", "new", "entries"),
    [
        ("Wove", "", [["1901", "A wife"], ["1902", "Left", "Ill"]]),
        ("A wife", "Married Reid", [["1901", "Married Reid", "Wove"], ["1902", "Left", "Ill"]]),
        ("Left", "Left home", [["1901", "A wife", "Wove"], ["1902", "Left home", "Ill"]]),
        ("Left", "She went", [["1901", "A wife", "Wove"], ["1902", "She went", "Ill"]]),
        ("1901", "1900, May", [["1900, May", "A wife", "Wove"], ["1902", "Left", "Ill"]]),
    ],
)
def test_a_chronology_keeps_its_dates_and_events_apart(ead3, old, new, entries):
    after = merged(NOTES["chronology"], old, new, ead3=ead3)
    assert after == note("bioghist", chronology(*entries))


def test_a_deleted_entry_goes_whole():
    after = merged(NOTES["chronology"], "1902 Left Ill", "", ead3=True)
    assert after == note("bioghist", chronology(["1901", "A wife", "Wove"]))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("chronology", " Left Ill", "", "half empty"),
        ("chronology", "1902", "", "half empty"),
        ("chronology", "Ill", "Ill\n\n1903 Died", "adds or moves an entry"),
        ("chronology", "1902", "9" * 256, "255 characters"),
        ("unpublished paragraph", ".\n\nOf a wife", " of a wife", "unpublished"),
        ("unpublished paragraph", "a wife.\n\nMaps", "her.\n\nMaps of a wife", "unpublished"),
        ("unpublished paragraph", ".\n\nOf a wife.", " by Ann.", "unpublished"),
    ],
)
def test_what_would_damage_a_note_is_left_to_a_person(name, old, new, cause):
    stored = copy.deepcopy(NOTES[name])
    [seen] = exported(stored, ead3=True, include_unpublished=True)
    with pytest.raises(Rejected, match=cause):
        StoredText(stored).find(seen).revise(seen, clean_text(seen.replace(old, new)))
    assert stored == NOTES[name]


def test_a_change_by_staff_is_not_taken_for_the_exported_text():
    assert StoredText(note("odd", "A wife.")).find("A wife") is None
    assert StoredText(note("odd", "A wife.", "Added there.")).find("A wife.") is None


DRESSES = ["{}", "{}", "{}.", "“{}”", "<emph>{}</emph>", "{} &", "{} &amp;", "{}, Ren&#233;e"]
SPACES = [" ", " ", " ", "  ", "\n", " &nbsp;", " <br>", " <lb/>"]
BREAKS = ["\n\n", "\r\n\r\n", "\n \n", "\n\n\n", "\n\t"]
NUMBERED_WORD = re.compile(r"w\d+x")


@st.composite
def stored_notes(draw):
    """Every word is different, so that it can be followed."""
    numbers = itertools.count()

    def some(make, least=1):
        return [make() for _ in range(draw(st.integers(least, 3)))]

    def string(gaps=SPACES):
        words = some(lambda: draw(st.sampled_from(DRESSES)).format(f"w{next(numbers)}x"))
        return "".join(word + draw(st.sampled_from(gaps)) for word in words[1:]) + words[0]

    def prose():
        return string(SPACES + BREAKS)

    def subnote():
        kind = draw(st.sampled_from(["text", "text", "chronology", "orderedlist", "definedlist"]))
        publish = draw(st.sampled_from([True, True, False]))
        if kind == "text":
            return text(prose(), publish)
        item = {
            "chronology": lambda: {"event_date": string(), "events": some(string)},
            "definedlist": lambda: {"label": string(), "value": string()},
        }.get(kind, string)
        return listing(kind, *some(item), publish=publish)

    def index_entry():
        return {"type": "subject", "value": string(), "reference_text": string()}

    kind = draw(st.sampled_from(["odd", "odd", "odd", "abstract", "bibliography", "index"]))
    if kind == "odd":
        return note(kind, *some(subnote), publish=draw(st.sampled_from([True, True, False])))
    if kind == "abstract":
        return note(kind, *some(prose))
    return note(kind, *some(prose, 0), items=some(index_entry if kind == "index" else string))


@st.composite
def reviews(draw):
    """A stored note, how it was exported, and the text of one of its fields."""
    stored = draw(stored_notes())
    options = {"ead3": draw(st.booleans()), "include_unpublished": draw(st.booleans())}
    assume(texts := exported(stored, **options))
    return stored, options, draw(st.sampled_from(texts))


@settings(max_examples=100)
@given(reviews(), st.data())
def test_replacing_words_changes_those_words_and_not_one_other_character(review, data):
    stored, _, old = review
    wanted, new = json.dumps(stored), old
    for word in data.draw(st.lists(st.sampled_from(NUMBERED_WORD.findall(old)), min_size=1)):
        wanted, new = (side.replace(word, f"new{word[1:]}") for side in (wanted, new))
    assert StoredText(stored).find(old).revise(old, new)
    assert json.dumps(stored) == wanted


@settings(max_examples=100)
@given(reviews(), st.data())
def test_any_rewriting_arrives_whole_and_valid_or_not_at_all(review, data):
    stored, options, old = review
    pieces = re.findall(r"\S+|\s+", old)
    for _ in range(data.draw(st.integers(1, 3))):
        start, size, target = (data.draw(st.integers(0, len(pieces))) for _ in range(3))
        cut, pieces[start : start + size % 6] = pieces[start : start + size % 6], []
        added = data.draw(st.sampled_from([cut, [], ["Ann"], ["\n\n"], ["\n"], ["a < b & c."]]))
        pieces[target:target] = [" ", *added, " "]
    assume(new := clean_text("".join(pieces)))
    before = copy.deepcopy(stored)
    try:
        StoredText(stored).find(old).revise(old, new)
    except Rejected:
        assert stored == before
        return

    assert not faults(stored)
    assert comparable(new) in map(comparable, exported(stored, **options))
    assert not words_in(before, published=False) & words_in(stored, published=True)
    assert not words_in(before, published=True) & words_in(stored, published=False)
    assert all(item["events"] and item["event_date"] for item in dated_entries(stored))
    arrived = StoredText(stored).find(new).text
    assert NUMBERED_WORD.findall(arrived) == NUMBERED_WORD.findall(new)
    assert len(arrived.split()) >= len(decoded(new).split())


def words_in(stored, published):
    parts = [part for part in stored.get("subnotes", ()) if part["publish"] == published]
    return set(NUMBERED_WORD.findall(json.dumps(parts)))


def dated_entries(stored):
    for part in stored.get("subnotes", ()):
        if part["jsonmodel_type"] == "note_chronology":
            yield from part["items"]
