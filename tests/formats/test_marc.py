import io

import pymarc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_review.formats import registry
from catalog_review.formats.marc import marc8
from catalog_review.formats.records import Edits, FieldRecord, Findings, RecordTooLong, UnitEdit
from catalog_review.formats.text import one_line

from .xml_support import export, read, save, texts


def record(*fields):
    made = pymarc.Record(force_utf8=True)
    for heading, *subfields in (field.split("$") for field in fields):
        parts = [pymarc.Subfield(part[0], part[1:]) for part in subfields]
        made.add_field(pymarc.Field(heading[:3], pymarc.Indicators(*heading[3:].ljust(2)), parts))
    return made


BOOK = record(
    "050$aHQ1154$b.R4 1901",
    "082$a305.4/2",
    "1001$aReid, Ann,$d1850-1920,$eauthor.",
    "24510$aLetters :$bto a wife,$f1890-1899.",
    "5410$aBought for £9",
    "5831$aProcessed$xBox 2 is mouldy",
    "650 0$aWomen$zScotland$0http://example.org/1",
)


@pytest.mark.parametrize("content", [BOOK.as_marc(), pymarc.record_to_xml(BOOK, namespace=True)])
def test_fields_call_numbers_authors_and_private_notes(tmp_path, content):
    [unit] = read(save(tmp_path, content))
    assert unit.extra == {
        "lcc": ["HQ1154 .R4 1901"],
        "dewey": ["305.42"],
        "authors": ["Reid, Ann, 1850-1920"],
    }
    assert (unit.year_from, unit.year_to) == (1890, 1899)
    assert [(f.element, f.text, f.internal) for f in unit.fields[1:]] == [
        ("title", "Letters : to a wife,", False),
        ("acquisition", "Bought for £9", True),
        ("processing", "Processed", False),
        ("processing", "Box 2 is mouldy", True),
        ("subject", "Women -- Scotland", False),
    ]


def test_another_library_reads_the_revision_in_its_own_subfield(tmp_path):
    edit = UnitEdit({("title", 0): "Letters : to Zoë,"}, [FieldRecord("content_warning", "Slurs")])
    out = export(save(tmp_path, BOOK.as_marc() * 2), tmp_path / "out", {0: edit}).read_bytes()
    revised, _ = pymarc.MARCReader(io.BytesIO(out))
    assert str(revised["245"]) == "=245  10$aLetters :$bto Zoë,$f1890-1899."
    assert str(revised["520"]) == "=520  4\\$aSlurs"
    assert out.endswith(BOOK.as_marc())


def test_marc8_is_read_and_written_as_marc8(shared, tmp_path):
    path = shared / "catalogues/marc21/marc8-accents.mrc"
    [original] = pymarc.MARCReader(io.BytesIO(path.read_bytes()))
    uniform = original["240"]["a"]
    assert not uniform.isascii() and any(uniform in text for _, text in texts(read(path)[0]))
    out = export(path, tmp_path / "out", {0: UnitEdit(additions=[FieldRecord("scope", "Zoë Łoś")])})
    [revised] = pymarc.MARCReader(io.BytesIO(out.read_bytes()))
    assert (revised.leader[9], revised["520"]["a"]) == (" ", "Zoë Łoś")


@settings(max_examples=100, derandomize=True)
@given(st.text(st.characters(categories=["L", "N", "P", "S"])) | st.just("&#x41FF; &"))
def test_marc8_holds_any_text(text):
    assert one_line(marc8.decode(marc8.encode(one_line(text)))) == one_line(text)


def test_damaged_records_are_reported_and_reading_goes_on(tmp_path):
    good = BOOK.as_marc()
    content = b"x9" + good[2:] + b"\r\n" + good[:30] + b"???" + good[33:] + good + good[:50]
    findings = Findings()
    path = save(tmp_path, content)
    assert [unit.position for unit in read(path, findings)] == [0, 2]
    assert findings.messages == [
        "Record 1 has a damaged leader, but its fields were read.",
        "Record 2 has a damaged directory, and was left out.",
        "Record 4 has an end that is cut off, and was left out.",
    ]
    out = export(path, tmp_path / "out", {2: UnitEdit({("title", 0): "Lettres : to a wife,"})})
    assert out.read_bytes() == content.replace(
        b"\x1d" + good, b"\x1d" + good.replace(b"Letters", b"Lettres")
    )


@pytest.mark.parametrize(("notes", "length"), [(1, 10_000), (12, 9_000)])
def test_a_record_that_outgrows_binary_marc_goes_out_as_marcxml(tmp_path, notes, length):
    path = save(tmp_path, BOOK.as_marc())
    edits = {0: UnitEdit(additions=[FieldRecord("scope", "x" * length)] * notes)}
    with pytest.raises(RecordTooLong, match="MARCXML"):
        export(path, tmp_path / "out", edits)
    registry.write_as_marcxml(path, Edits(edits, None, ""), tmp_path / "out.xml")
    [revised] = pymarc.parse_xml_to_array(str(tmp_path / "out.xml"))
    assert [len(field["a"]) for field in revised.get_fields("520")] == [length] * notes
    assert revised["541"]["a"] == "Bought for £9"
