"""Where revised words and added notes go in a spreadsheet. The lists are fictional."""

import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from catalog_review.core.formats.records import FieldRecord, UnitEdit
from catalog_review.core.formats.tables.spacing import respelled
from catalog_review.core.formats.text import plain
from tests.tables.test_catalogues import read, save, write
from tests.tables.test_rich_text import MAIN, STRINGS

WARNING = UnitEdit(additions=[FieldRecord("content_warning", "Slurs")])


def as_excel_saves(content):
    """Move every cell's text into the table of shared strings."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    strings = {}

    def shared(found):
        return f't="s"><v>{strings.setdefault(found[1], len(strings))}</v>'

    parts = {n: re.sub('t="inlineStr"><is>(.*?)</is>', shared, part) for n, part in parts.items()}
    items = "".join(f"<si>{string}</si>" for string in strings)
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}">{items}</sst>'
    override = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{STRINGS}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", override)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return out.getvalue()


def package_text(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


@pytest.mark.parametrize(
    ("cell", "text", "after"),
    [
        ("* a wife\n  * son  \nEnd", "* Ann\n* her son\nEnd", "* Ann\n  * her son  \nEnd"),
        ("* a\n  * b\n  * c", "* a\n* b\n* new\n* c", "* a\n  * b\n  * new\n  * c"),
        ("* a\n  * b", "* a\n* new\n* b", "* a\n* new\n  * b"),
        ("* a\n  * b\n* c\n  * d", "* c\n* d\n* a\n* b", "* c\n  * d\n* a\n  * b"),
        (
            "One.  Two wives\r\n\r\n\r\nEnd\n",
            "One. Two\n\nEnd\nx",
            "One.  Two\r\n\r\n\r\nEnd\r\nx\n",
        ),
    ],
)
def test_a_revised_cell_keeps_its_white_space(cell, text, after):
    assert respelled(cell, text) == after


_cell = st.text("ab e\u0301*\n\r\t\x0b\x01\xa0\u2028", max_size=20)


@given(_cell, _cell.map(plain))
def test_white_space_never_changes_the_words(cell, text):
    assert plain(respelled(cell, text)) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("n_odd,p_odd/,0", "n_odd,p_odd/Content warning: Slurs,1"),
        ("n_odd,p_odd/Open,TRUE", 'n_odd,p_odd/"Open\n\nContent warning: Slurs",TRUE'),
        ("level/file", "level,n_odd,p_odd/file,Content warning: Slurs,1"),
        (
            "n_odd,p_odd/Secret,",
            "n_odd,p_odd,n_processinfo,p_processinfo/Secret,,Content warning: Slurs,1",
        ),
        (
            "n_odd,p_odd,n_processinfo,p_processinfo/Secret,0,,",
            "n_odd,p_odd,n_processinfo,p_processinfo/Secret,0,Content warning: Slurs,1",
        ),
    ],
)
def test_a_warning_is_published_and_publishes_nothing_else(tmp_path, before, after):
    def sheet(cells):
        return "ArchivesSpace field code,publish,title,{}\n,1,Plans,{}\n".format(*cells.split("/"))

    (tmp_path / "a.csv").write_text(sheet(before))
    out = write(tmp_path / "a.csv", {2: WARNING}, tmp_path / "b.csv")
    assert out.read_text() == sheet(after)
    assert [f.internal for f in read(out)[0].fields if f.text == "Slurs"] == [False]


def test_the_citation_and_the_digital_object_follow_the_title(tmp_path):
    sheet = (
        'ArchivesSpace field code,title,digital_object_title,n_prefercite\n,{0},{0},"{0}, Leith"\n'
    )
    (tmp_path / "a.csv").write_text(sheet.format("Mrs Oake"))
    out = write(tmp_path / "a.csv", {2: UnitEdit({("title", 0): "Ann Oake"})}, tmp_path / "b.csv")
    assert out.read_text() == sheet.format("Ann Oake")


def test_a_note_is_never_hidden_under_a_merged_cell(tmp_path):
    book = Workbook()
    for row in ["Title", "Date", "Content Warning"], ["Letters"], ["Plans"]:
        book.active.append(row)
    book.active.merge_cells("A2:C2")
    book.active.merge_cells("A3:B3")
    book.save(tmp_path / "a.xlsx")
    edits = {2: WARNING, 3: UnitEdit({("title", 0): "Maps"})}
    sheet = load_workbook(write(tmp_path / "a.xlsx", edits, tmp_path / "b.xlsx")).active
    assert (sheet["C2"].value, str(sheet.merged_cells)) == ("Slurs", "A3:B3")


def test_a_shared_string_stays_only_while_a_cell_shows_it(tmp_path):
    path = save(tmp_path / "a.xlsx", [["Title"], ["A wife"], ["A wife"], ["A widow"]])
    path.write_bytes(as_excel_saves(path.read_bytes()))
    edit = UnitEdit({("title", 0): "Ann"})
    out = write(path, {2: edit, 4: edit}, tmp_path / "b.xlsx")
    assert [row[0] for row in load_workbook(out).active.values] == ["Title", "Ann", "A wife", "Ann"]
    assert "widow" not in package_text(out.read_bytes())
    # ArchivesSpace would read such a cell as empty.
    assert "inlineStr" not in package_text(out.read_bytes())
