import io

import pymarc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_review.core.formats import registry
from catalog_review.core.formats.marc import marc8
from catalog_review.core.formats.records import Edits, FieldRecord, ReadLog, RecordTooLong, UnitEdit
from catalog_review.core.formats.text import one_line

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
    read_log = ReadLog()
    path = save(tmp_path, content)
    assert [unit.position for unit in read(path, read_log)] == [0, 2]
    assert read_log.messages == [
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


@pytest.mark.parametrize("as_xml", [False, True])
@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        (
            "1001 $aReid, John,$cMrs.,$d1850-1920,$eauthor.$0n1$4aut",
            "Reid, Ann, 1850-1920, author.",
            "1001 $aReid, Ann,$d1850-1920,$eauthor.$4aut",
        ),
        ("1001 $aReid, A.,$d1850-", "Reid, A., 1851-1920", "1001 $aReid, A.,$d1851-1920"),
        ("1001 $aReid, Mrs,$d1850-1920", "Ann Reid of Leith", "1001 $aAnn Reid of Leith"),
        ("1001 $aReid,$d1850-1920", "1850-1920 Ann Reid", "1001 $a1850-1920 Ann Reid"),
        ("650 0$aAliens$zFife$0u$1v", "Noncitizens -- Fife", "650 4$aNoncitizens$zFife"),
        ("650 7$aWives$2fast", "Wives.", "650 7$aWives.$2fast"),
        ("650 7$aWives$zFife$2fast", "Wives -- Suffrage", "650 4$aWives$xSuffrage"),
        (
            "650 0$aWives$zFife$y1900$edepicted",
            "Women -- 1900 depicted -- Work -- Fife",
            "650 4$aWomen$y1900$edepicted$xWork$zFife",
        ),
        ("656 7$aHousewives$2lcsh", "Homemakers", "656 7$aHomemakers$2local"),
        ("653 0$aWives", "Women", "653 0$aWomen"),
        ("24514$aThe wife :$bletters", "Ann Reid's own diary", "24510$aAnn Reid's own diary"),
        ("24510$aWife :$bletters", "[The nurse] : diaries", "24515$a[The nurse] :$bdiaries"),
        ("24510$aA to Z of wives", "A to Z of women", "24510$aA to Z of women"),
        ("24510$aDiary.$nVol. 2,$f1917", "Diary. By Ann", "24510$aDiary. By Ann$f1917"),
        ("1304 $aThe wife", "A nurse", "1302 $aA nurse"),
        ("50500$tWife /$rAnn --$tSon", "Nurse / Ann -- Son", "50500$tNurse /$rAnn --$tSon"),
        ("50500$tSon --$tWife --$tEnd", "Son -- Nurse -- End", "50500$tSon --$tNurse --$tEnd"),
    ],
)
def test_subfields_and_indicators_claim_only_what_is_true(tmp_path, before, text, after, as_xml):
    made = record(before)
    path = save(tmp_path, pymarc.record_to_xml(made) if as_xml else made.as_marc())
    [field] = read(path)[0].fields
    out = export(path, tmp_path / "out", {0: UnitEdit({(field.element, 0): text})})
    [revised] = (
        pymarc.parse_xml_to_array(str(out)) if as_xml else pymarc.MARCReader(out.read_bytes())
    )
    assert str(revised.fields[0]) == str(record(after).fields[0])
    assert texts(read(out)[0]) == [(field.element, text)]


@pytest.mark.parametrize("as_xml", [False, True])
def test_the_citation_the_time_and_the_article_follow_a_new_title(tmp_path, as_xml):
    made = record("24510$aMme Roy,$f1900", "524  $aMme Roy, Leith Archives.")
    made.add_ordered_field(pymarc.Field("005", data="19990101120000.0"))
    made.add_ordered_field(pymarc.Field("008", data=" " * 35 + "fre  "))
    path = save(tmp_path, (pymarc.record_to_xml(made) if as_xml else made.as_marc()))
    out = export(path, tmp_path / "out", {0: UnitEdit({("title", 0): "L'actrice Anne Roy,"})})
    [revised] = (
        pymarc.parse_xml_to_array(str(out)) if as_xml else pymarc.MARCReader(out.read_bytes())
    )
    assert revised["005"].data == "20260309000000.0"
    assert revised["245"].indicator2 == "2"
    assert revised["524"]["a"] == "L'actrice Anne Roy, Leith Archives."
