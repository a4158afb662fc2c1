"""Other systems' tables, and what goes back into them. Those written here are fictional."""

import re
import zipfile
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from catalog_review.core.formats import registry
from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.records import Edits, FieldRecord, FormatError, ReadLog, UnitEdit
from catalog_review.core.formats.tables import inline
from catalog_review.core.formats.tables.layout import find_layout
from catalog_review.core.formats.text import plain
from tests.tables.test_catalogues import read, texts, write

WARNING = FieldRecord("content_warning", "Slurs")
NOTE = FieldRecord("processing", "Title revised")


@pytest.mark.parametrize(
    ("name", "format", "count", "element", "words"),
    [
        ("cases/reading/omeka-classic.csv", "omeka", 2, "scope", "She stands beside"),
        ("cases/reading/omeka-s.csv", "omeka", 2, "scope", "The miller"),
        ("other-systems/omeka-automap.csv", "omeka", 3, "creator", "Thoreau"),
        ("cases/reading/dspace.csv", "dspace", 1, "abstract", "The miller"),
        ("other-systems/cdm-boxing.csv", "box-list", 52, "scope", "Len Walker"),
        ("cases/reading/atom-authority.csv", "atom-authority", 1, "biography", "devoted wife"),
        ("other-systems/atom-authority.csv", "atom-authority", 2, "title", "Example person"),
        ("cases/reading/atom-free-columns.csv", "atom-csv", 1, "scope", "Mrs John"),
        ("cases/reading/atom-spaces.csv", "atom-csv", 1, "other", "Kept by Mrs John"),
        ("cases/reading/aspace-bulk-update.xlsx", "aspace-update", 2, "biography", "the miller"),
        ("cases/reading/aspace-markup-in-cell.csv", "aspace-bulk", 1, "creator", "Edith"),
        ("cases/reading/calm-csv-line-breaks.csv", "box-list", 2, "scope", "mill.\nEskimo"),
        ("cases/reading/pastperfect-columns.csv", "box-list", 1, "scope", "Mrs John"),
        ("cases/reading/box-list.ods", "box-list", 1, "title", "Letters"),
        ("cases/reading/box-list.xls", "box-list", 1, "title", "Letters"),
        ("other-systems/yale-dsc.xlsx", "box-list", 13, "biography", "bioghist note"),
    ],
)
def test_each_is_read_and_takes_a_revision_of_every_field(
    shared, tmp_path, name, format, count, element, words
):
    path = shared / name
    units = read(path)
    assert (registry.detect(path), len(units)) == (format, count)
    assert any(f.element == element and words in f.text for f in units[0].fields)
    revised = {key: f"{text} anew" for key, text in texts(units[0]).items()}
    after = read(write(path, {units[0].position: UnitEdit(revised)}, tmp_path / "out"))
    assert texts(after[0]) == revised and after[1:] == units[1:]
    if path.suffix == ".csv":
        assert (tmp_path / "out").read_bytes().replace(b" anew", b"").replace(b'"', b"") == (
            path.read_bytes().replace(b'"', b"")
        )


def test_facts_land_in_the_right_place(shared):
    cases = shared / "cases/reading"
    assert read(cases / "contentdm-date-created.tsv")[0].dates == "1903"
    calm = read(cases / "calm-csv.csv")[0]
    assert "jbloggs" not in texts(calm).values()
    assert [f.text for f in calm.fields if f.internal] == ["Donor is difficult"]
    for name in ("omeka-s.csv", "omeka-classic.csv", "aspace-bulk-update.xlsx"):
        assert [unit.internal for unit in read(cases / name)] == [False, True]
    update = read(cases / "aspace-bulk-update.xlsx")[0]
    assert (update.level, update.identifier, update.dates) == ("file", "r1", "1901")
    assert [field.element for field in update.fields if not field.internal] == ["title"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "id,dc.title[en],dc.description[en]\n1,Maps,Old||Torn\n",
            "id,dc.title[en],dc.description[en]\n"
            '1,Maps,"Old||Torn||Content warning: Slurs||Revision note: Title revised"\n',
        ),
        (
            "o:id,dcterms:title\n1,Maps\n2,Plans\n",
            "o:id,dcterms:title,dcterms:description\n"
            '1,Maps,"Content warning: Slurs\n\nRevision note: Title revised"\n2,Plans,\n',
        ),
        (
            "culture,authorizedFormOfName\nen,Maps\n",
            "culture,authorizedFormOfName,generalContext,revisionHistory\n"
            "en,Maps,Content warning: Slurs,Revision note: Title revised\n",
        ),
        (
            "id,lock_version,title,note/odd/0/content,note/odd/1/content,note/processinfo/0/content"
            "\n1,0,Maps,Secret,,\n",
            "id,lock_version,title,note/odd/0/content,note/odd/1/content,note/processinfo/0/content"
            "\n1,0,Maps,Secret,Content warning: Slurs,Revision note: Title revised\n",
        ),
    ],
)
def test_added_notes_go_only_in_columns_that_the_system_knows(tmp_path, before, after):
    (tmp_path / "a.csv").write_text(before)
    out = write(tmp_path / "a.csv", {2: UnitEdit(additions=[WARNING, NOTE])}, tmp_path / "b.csv")
    assert out.read_text() == after
    assert texts(read(out)[0]).items() >= {
        (("content_warning", 0), "Slurs"),
        (("processing", 0), NOTE.text),
    }


@pytest.mark.parametrize(
    "content",
    [
        "o:id,o:title,dcterms:title:literal,dcterms:identifier:literal\n1,Mill,Mill,a\n2,,b,a_1\n",
        "id,dc.title.alternative[en],dc.title[en],dc.identifier\n1,Old mill,Mill,a\n2,,b,a_1\n",
    ],
)
def test_a_repositorys_items_stand_side_by_side_under_their_main_titles(tmp_path, content):
    (path := tmp_path / "a.csv").write_text(content)
    assert [(texts(unit)["title", 0], unit.parent) for unit in read(path)] == [
        ("Mill", None),
        ("b", None),
    ]
    out = write(path, {2: UnitEdit({("title", 0): "Farm"})}, tmp_path / "b.csv")
    assert out.read_text() == content.replace("Mill", "Farm")


def test_an_xls_file_is_read_as_displayed_and_goes_back_so(tmp_path):
    path = Path(__file__).with_name("fictional.xls")
    out = write(path, {4: UnitEdit({("title", 0): "Perth"})}, tmp_path / "b.xlsx")
    for units in read(path), read(out):
        assert [(u.parent, u.reference_code, u.dates, u.internal) for u in units] == [
            (None, "", "", True),
            (2, "0007", "March 1901", True),
            (2, "1.10", "1902", True),
        ]


def test_a_bulk_update_sheet_gains_no_column(shared, tmp_path):
    path, out = shared / "cases/reading/aspace-bulk-update.xlsx", tmp_path / "out.xlsx"
    edits = Edits({3: UnitEdit(additions=[NOTE, WARNING])}, date(2026, 3, 1), "")
    assert registry.write(path, "aspace-update", edits, out) == [(3, WARNING)]
    assert load_workbook(out)["Updates"].max_column == load_workbook(path)["Updates"].max_column


@pytest.mark.parametrize(
    ("cell", "text", "after"),
    [
        (
            "To Mrs <persname>John Oake</persname>",
            "To Ann Oake",
            "To <persname>Ann Oake</persname>",
        ),
        (
            "<i>The Mill</i> &amp; his wife<lb/>End",
            "The Mill & Ann\nEnd",
            "<i>The Mill</i> &amp; Ann<lb/>End",
        ),
        (
            "<p>One</p><p>A <b>wife</b> too</p>",
            "One\n\nA too\n\nNew",
            "<p>One</p><p>A too</p><p>New</p>",
        ),
        ('See <a href="x?a=1">her</a>', "See Ann <b>", 'See <a href="x?a=1">Ann &lt;b&gt;</a>'),
        ("To <name> and <i>his</i> wife", "To <name> and his son", "To <name> and <i>his</i> son"),
        (r"Deeds.\r\nHis wife", "Deeds.\nAnn\nJo", r"Deeds.\r\nAnn\r\nJo"),
    ],
)
def test_tags_outlast_a_revision(cell, text, after):
    assert inline.revised(cell, text) == after


_PIECES = st.sampled_from(
    [*"ab &<>;\n\\", "<i>", "</i>", "<br>", "<p>", "</p>", "&amp;", "\\r\\n", "<illegible>"]
)
_CELLS = st.lists(_PIECES, max_size=10).map("".join)


@settings(max_examples=150, derandomize=True)
@given(_CELLS, _CELLS.map(plain))
def test_a_revised_cell_reads_as_the_revision(cell, text):
    assert inline.text_in(inline.revised(cell, text)) == text


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    body = f'<office:body><office:spreadsheet><table:table table:name="List">{rows}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        end = "</office:spreadsheet></office:body></office:document-content>"
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}{end}")
    return path


def cell(text, more='office:value-type="string"'):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def test_an_ods_file_is_read_as_displayed_and_merged_and_goes_back_so(tmp_path):
    number = cell("0007", 'office:value-type="float" office:value="7"')
    day = cell("March 1901", 'office:value-type="date" office:date-value="1901-03-01"')
    merged = cell("Yes", 'office:value-type="string" table:number-rows-spanned="2"')
    rows = (
        row("<table:table-cell/>", more='table:number-rows-repeated="2"')
        + row(cell("Ref"), cell("Title"), cell("Confidential"), cell("Date"))
        + row(number, cell("Maps"), merged, day)
        + row(cell("B"), cell("Plans"), "<table:covered-table-cell/>")
    )
    path = ods(tmp_path / "a.ods", rows)
    out = write(path, {5: UnitEdit({("title", 0): "=Deeds"})}, tmp_path / "b.xlsx")
    for units in read(path), read(out):
        found = [(unit.position, unit.reference_code, unit.internal) for unit in units]
        assert found == [(4, "0007", True), (5, "B", True)] and units[0].dates == "March 1901"
    assert texts(units[1]) == {("title", 0): "=Deeds"}


def test_an_ods_file_that_repeats_a_cell_endlessly_is_refused(tmp_path):
    wide = cell("a", 'office:value-type="string" table:number-columns-repeated="16000"')
    with pytest.raises(FormatError, match="can span"):
        read(ods(tmp_path / "a.ods", row(wide, more='table:number-rows-repeated="1000000"')))


def words_of(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.casefold()))


def test_every_word_of_every_sample_is_in_a_unit_or_in_something_named_as_left_out(shared):
    folders = ("cases/box-lists", "cases/reading", "cases/atom", "other-systems", "catalogues")
    suffixes = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
    paths = [p for name in folders for p in (shared / name).rglob("*") if p.suffix in suffixes]
    paths = [path for path in paths if path.stem not in ("SOURCES", "expected")]
    assert len(paths) > 40
    for path in paths:
        read_log, layout = ReadLog(), find_layout(path)
        units = list(registry.read(path, layout.format, read_log))
        in_fields = words_of(" ".join(field.text for unit in units for field in unit.fields))
        in_facts = words_of(
            " ".join(f"{u.reference_code} {u.dates} {u.container} {u.extra}" for u in units)
        )
        named = set(read_log.left_out)
        # These are read as codes, such as "eng" for English.
        coded = {
            "id",
            "parent",
            "level",
            "language",
            "description_language",
            "start",
            "end",
            "written",
            "status",
            "publish",
            "internal",
            "repository",
            "collection",
        }
        flags = {index for c in layout.columns for index in (c.publish_index, c.role_index)}
        for table in layout.tables:
            above = words_of(" ".join(text for line in table.above() for text in line.cells))
            unnamed = above - words_of(f"{read_log.title} box list title")
            is_named = layout.format == "aspace-update" or any(
                "above the header" in n for n in named
            )
            assert is_named or not unnamed, path
            for line in table.rows():
                if line.cells[0].startswith("Field name"):
                    continue
                for column, text in zip(layout.columns, line.cells, strict=False):
                    if (
                        column.role in coded
                        or column.index in flags
                        or (column.heading or column.name) in named
                    ):
                        continue
                    lost = words_of(inline.text_in(text)) - in_fields - in_facts - {"null"}
                    assert not (lost and is_prose(text)), (path, line.line, column.label)
        assert {f"the sheet “{name}”" for name in layout.unread_sheets} <= named
