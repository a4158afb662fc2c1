"""Box lists as people type them. The lists that are written here are fictional."""

import hashlib
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font

from catalog_review.core.formats import registry
from catalog_review.core.formats.records import FieldRecord, FormatError, ReadLog, UnitEdit
from catalog_review.core.formats.tables import xlsx
from catalog_review.core.formats.tables.display import displayed
from tests.tables.test_catalogues import read, save, texts, write


def shape(units, parent=None):
    """Titles, with those below each in brackets."""
    return ", ".join(
        texts(unit).get(("title", 0), "?") + (f" ({below})" if below else "")
        for unit in units
        if unit.parent == parent
        for below in [shape(units, unit.position)]
    )


def typed(tmp_path, content, name="a.csv"):
    """A file from its lines, with | between them."""
    (tmp_path / name).write_text(content.replace("|", "\n") + "\n")
    return tmp_path / name


def depths(units):
    found = {None: -1}
    for unit in units:
        found[unit.position] = found[unit.parent] + 1
    return "".join(str(found[unit.position]) for unit in units)


@pytest.mark.parametrize(
    ("name", "tree", "title", "said"),
    [
        ("box-lists/blank-header.xlsx", "01101", "Elder Papers", "“What is it?” as Title"),
        ("box-lists/forbes.csv", "011011", "Forbes Papers", "“Piece” as Reference code"),
        ("box-lists/forbes-ruled.xlsx", "011011", "Forbes Papers", "as Dates"),
        ("box-lists/formula-nocache.xlsx", "00", "", "no saved value were read as empty: 2"),
        ("box-lists/heading-rows.xlsx", "011011", "Crichton Papers", ""),
        ("box-lists/lennox.xlsx", "012110111", "Lennox Papers", ""),
        ("box-lists/munro.xlsx", "011011", "Munro Papers", ""),
        ("box-lists/preamble.xlsx", "0110", "Papers of Agnes Dunn", "1 row above the header"),
        ("box-lists/quote.csv", "0000", "", "read as text: 1, the first on line 2"),
        ("box-lists/series-column.xlsx", "012212011", "Baxter Papers", ""),
        ("reading/aspace-digital-objects.csv", "000", "", "“digital_object_title” as Title"),
        ("reading/axiell-columns.csv", "01", "", ""),
        ("reading/box-list-no-header2.csv", "0000", "", "has no header"),
        ("reading/box-list-series-columns.csv", "0122", "", ""),
        ("reading/contentdm-leading-quote.txt", "00000", "", ""),
        ("reading/discovery-download.csv", "01", "", "Context Description"),
        ("reading/tab-quotes-swallow-rows.tsv", "0000", "", ""),
    ],
)
def test_each_case_gives_its_tree_and_name(shared, name, tree, title, said):
    read_log = ReadLog()
    units = read(shared / "cases" / name, read_log=read_log)
    assert (depths(units), read_log.title) == (tree, title)
    assert said in " ".join(read_log.messages) if said else not read_log.messages


@pytest.mark.parametrize(
    ("content", "tree"),
    [
        # A series that is typed once, dittoed, or met again further down.
        ("Series,Title|Maps,a|,b|Deeds,c|ditto,d|Maps,e", "Maps (a, b, e), Deeds (c, d)"),
        # Where it is typed on every row, a blank means none.
        ("Series,Title|Maps,a|Maps,b|,c", "Maps (a, b), c"),
        (
            "Series,Subseries,Title|Maps,Leith,a|,Perth,b|Deeds,,c",
            "Maps (Leith (a), Perth (b)), Deeds (c)",
        ),
        ("Series,Title,Date|Maps,,1900|,a,1901|Deeds,,|,b,", "Maps (a), Deeds (b)"),
        ("Level,Series,Title|Series,Maps,Maps|File,Maps,a", "Maps (a)"),
        ("Box,Title|,MAPS|1,a|,Deeds:|2,b", "MAPS (a), Deeds: (b)"),
        ("Box,Title|,Maps|,Leith|1,a|,|,Perth|2,b", "Maps (Leith (a), Perth (b))"),
        (
            "Ref,Title|Series I. Maps,|Sub-series A: Leith,|M1,a|Series II. Deeds,|M2,b",
            "Series I. Maps (Sub-series A: Leith (a)), Series II. Deeds (b)",
        ),
        ("Box,Folder,Title|Box 1,,|,1,a|Box 2,,|,1,b", "Box 1 (a), Box 2 (b)"),
        ("Series,Box,Title|Maps,1,a|MAPS.,1,b|Total,2,", "Maps (a, b)"),
        ("Box,Title,Date,Notes|Series 1: Maps,,1900,see Sue|1,a,1900,", "Series 1: Maps (a)"),
        ("Thing,Span,Piece|Old maps,1900,K/1|A map,1901,K/1/1", "Old maps (A map)"),
        ("Box,Folder,Item,Title|1,1,,a|1,1,1,b|1,2,,c", "a (b), c"),
        ("Box,Title|,Maps|1,a|1,b|,Deeds|2,c|Page 1 of 2,", "Maps (a, b), Deeds (c)"),
        # Headings of one level are typed alike.
        (
            "Box,Title|I. Maps,|A. Leith,|1,a|B. Perth,|1,b|II. Deeds,|2,c",
            "I. Maps (A. Leith (a), B. Perth (b)), II. Deeds (c)",
        ),
        ("Box,Title|MAPS,|Leith,|1,a|DEEDS,|2,b", "MAPS (Leith (a)), DEEDS (b)"),
        ("Box,Title|Series 1,Maps|1,a|Series 2,Deeds|2,b", "Maps (a), Deeds (b)"),
        (
            "Ref,Title,Date|,Maps,1900|1,a,1900|2,b,1900|,Deeds,1901|3,c,1901",
            "Maps (a, b), Deeds (c)",
        ),
        ("Maps,|Ref,Title|1,a|Deeds,|Ref,Title|2,b", "Maps (a), Deeds (b)"),
        ("Oake papers,|Series 1: Maps,|Ref,Title|1,a", "Series 1: Maps (a)"),
        (
            "Ref,Series,File,Item|A/1,Maps,,|A/1/1,,Leith,|A/1/1/1,,,Docks|A/1/2,,Perth,",
            "Maps (Leith (Docks), Perth)",
        ),
        ("Collection,Series,Title|Oake,Maps,a|Hay,Maps,b|Gow,,c", "Maps (a), Maps (b), c"),
        ("Subfonds,Series,Title|Estate,Maps,a|Mill,Maps,b", "Estate (Maps (a)), Mill (Maps (b))"),
        ("Series,Subseries,Title|Maps,Leith,a|Maps (cont.),N/A,b", "Maps (Leith (a), b)"),
        ("Box 1|Maps,1900|Plans,1901|Box 2|Deeds,1902", "Box 1 (Maps, Plans), Box 2 (Deeds)"),
        ("Box,Title|1,MAPS|,PLANS|2,DEEDS|-,-", "MAPS, PLANS, DEEDS"),
        # Totals, remarks and what each printed page repeats hold nothing.
        ("Box,Title,Items|1,a,4|,Total,4|Total boxes: 1,,", "a"),
        ("Box,Title|1,a|Box three is lost,|Listed by Jo,", "a, Box three is lost, Listed by Jo"),
        ("Oake papers,|Ref,Title|1,a|Oake papers (continued),|REF ,TITLE|2,b", "a, b"),
        ("Ref,Title,Date|1,Total,1900|2,Page 1,", "Total, Page 1"),
        ("Ref,Title,Dates,|,,From,To|1,a,1900,1910", "a"),
        ("Box,Subject,Date|1,Maps,1900", "Maps"),
        ("Ref,Title|1,a|2,b,ask Sue|3,c", "a, b, c"),
        # These only lack their other cells.
        ("Ref,Title,Date|1,a,1900|,Loose map,1900|2,b,1901|3,c,1901", "a, Loose map, b, c"),
        ("Box,Title|Box 1,a|,Diaries|,Maps|Box 2,b|,Wills", "a, Diaries, Maps, b, Wills"),
        ("Box,Title,Date|1,a,1900|,Loose map,|1,b,1901", "a, Loose map, b"),
        ("Title,Date|Loose map,|a,1900|Plan,", "Loose map, a, Plan"),
        ("Ref,Title|MS-1,a|MS-1-2,b|MS-1-3,c", "a (b, c)"),
        ("Ref,Title|2001.5,a|2001.5-1,b|2001.5-7,c", "a (b, c)"),
        ("Ref,Title|A/1,a|A/1-4,b|A1/2,c", "a (c), b"),
        # Headers that are unknown, or not the first row with a header's words.
        (
            "Oake papers,,,|Code no,Thing,Span,|K/1,Old maps,1900,see Sue|K/1/1,A map,1900,",
            "Old maps (A map)",
        ),
        ("Title,Oake papers,|,,|Nr,Wat,Jaar|1,Old maps,1900|2,Notes,1901", "Old maps, Notes"),
        ("Title,,|Maps,From Ann,Torn|Plans,From Jo,Whole", "Maps, Plans"),
        ("```csv|legacyId,title,publicationStatus|1,Maps,Published|```", "Maps"),
    ],
)
def test_the_tree_of_a_typed_list(tmp_path, content, tree):
    assert shape(read(typed(tmp_path, content))) == tree


@pytest.mark.parametrize(
    "content",
    [
        "Title,Date|Maps, plans,Undated",
        "Title,Date|Hay,Tom,1900",
        "Title,Seen,Confidential,Notes|Hay,Tom,,Yes,Torn",
    ],
)
def test_a_row_whose_cells_may_have_shifted_is_refused(tmp_path, content):
    with pytest.raises(FormatError, match="Line 2 has . cells"):
        read(typed(tmp_path, content), {"header": 1})


def test_a_ditto_mark_repeats_a_place_a_date_or_an_answer(tmp_path):
    content = "Box No.,Folder,Title,Date,Publish|1,2,a,1900,Yes|〃,〃,b,ditto,do.|OS box 3,1,c,,No"
    assert [(u.container, u.dates, u.internal) for u in read(typed(tmp_path, content))] == [
        ("Box 1, Folder 2", "1900", False),
        ("Box 1, Folder 2", "1900", False),
        ("OS box 3, Folder 1", "", True),
    ]


def test_words_in_a_column_of_years_or_languages_are_read_and_written_back(tmp_path):
    content = "From,Title,Date,Language|Mrs Hay,a,1900,Some in Cree|c. 1901,b,,English and French"
    first, second = read(path := typed(tmp_path, content))
    assert [(f.label, f.text) for f in first.fields if f.label] == [
        ("From", "Mrs Hay"),
        ("Language", "Some in Cree"),
    ]
    assert (first.year_from, second.year_from, len(second.fields)) == (1900, 1901, 1)
    out = write(path, {2: UnitEdit({("other", 0): "Ann Hay"})}, tmp_path / "b.csv")
    assert out.read_text() == path.read_text().replace("Mrs", "Ann")


def test_a_second_code_and_a_second_header_are_reported(tmp_path):
    read_log = ReadLog()
    read(typed(tmp_path, "Ref,Item no,Title|A/1,7,a|Title,Date,Ref"), read_log=read_log)
    assert list(read_log.left_out) == ["Item no"]
    assert "line 3 looks like the header of another table" in read_log.messages[0]


def test_the_collection_is_named_below_its_archive(tmp_path):
    read_log = ReadLog()
    read(typed(tmp_path, "Leith Library,|Ann Oake Papers,|Ref,Title|1,a"), read_log=read_log)
    assert read_log.title == "Ann Oake Papers"


def test_sheets_with_other_columns_are_one_list_and_each_takes_its_own_revisions(tmp_path):
    book, path, read_log = Workbook(), tmp_path / "a.xlsx", ReadLog()
    for name, rows in {
        "Box 1": [["Ref", "Title", "Date", "Context Note"], ["A/1", "Letters", 1900]],
        "Donors": [["Name", "Date", "Notes"], ["Jo Gow", 1990, "Unwell"]],
        "Prints": [["Prints"], ["Year", "Artist", "Description"], [1901, "Mrs Hay", "A lady"]],
        "Closed": [["Ref", "Title", "Date"], ["C/1", "Case notes", 1950]],
        "Old": [["Ref", "Title", "Date"], ["D/1", "Drafts", 1950]],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(path)
    units = read(path, read_log=read_log)
    assert shape(units) == "Letters, A lady, Case notes, Drafts"
    assert [unit.internal for unit in units] == [False, False, True, True]
    assert (units[0].container, units[1].dates) == ("Box 1", "1901")
    assert "the sheet “Donors”" in read_log.left_out
    notes = [FieldRecord("context_note", "Why"), FieldRecord("content_warning", "Slurs")]
    edit = UnitEdit({("title", 0): "Jo Gow", ("other", 0): "Ann Hay"}, notes)
    out = write(path, {units[1].position: edit}, tmp_path / "b.xlsx")
    assert list(load_workbook(out)["Prints"].values)[1:] == [
        ("Year", "Artist", "Description", "Context Note", "Content Warning"),
        (1901, "Ann Hay", "Jo Gow", "Why", "Slurs"),
    ]
    after = read(out)
    assert len(after[1].fields) == 4 and after[:1] + after[2:] == units[:1] + units[2:]


@pytest.mark.parametrize(
    "content",
    [
        "Box,Title|Maps,|Leith,|1,a|Deeds,|2,b",
        "Box,Folder heading,Series title|1,Leith,Maps",
        "Box,Title|,MAPS|1,a|Box,Title|1,b",
        "Ref,Series,Title|A/1,Maps,|A/1/1,,a",
        "Series,Subseries,Title|Maps,Leith,a|,Perth,b",
    ],
)
def test_an_export_with_notes_reads_as_the_same_tree(tmp_path, content):
    units = read(path := typed(tmp_path, content))
    notes = [FieldRecord("processing", "Revised"), FieldRecord("context_note", "Why")]
    edits = {unit.position: UnitEdit(additions=notes) for unit in units}
    after = read(write(path, edits, tmp_path / "b.csv"))
    assert shape(after) == shape(units) and after[-1].container == units[-1].container
    assert [len(unit.fields) for unit in after] == [3] * len(units)


def test_a_bold_row_is_a_heading(tmp_path):
    book = Workbook()
    for row in ["Title", "Date"], ["Maps"], ["a", 1900], ["Plans"], ["b", 1901]:
        book.active.append(row)
    book.active["A2"].font = Font(bold=True)
    book.save(tmp_path / "a.xlsx")
    assert shape(read(tmp_path / "a.xlsx")) == "Maps (a, Plans, b)"


def test_a_series_is_hidden_only_if_all_its_rows_are(tmp_path):
    content = "Series,Box,Title,Publish|Maps,1,a,No|,1,b,Ｙｅｓ|Cases,2,c,No|,2,d,Not yet"
    units = read(typed(tmp_path, content))
    assert [texts(unit)["title", 0] for unit in units if not unit.internal] == ["Maps", "b"]
    units = read(
        typed(tmp_path, "Box,Title,Publish|Maps,,|1,a,Yes|Cases,,|2,b,No|Wills,,No|3,c,Yes")
    )
    assert [texts(unit)["title", 0] for unit in units if not unit.internal] == ["Maps", "a"]


def test_a_series_is_revised_in_every_cell_that_names_it(tmp_path):
    content = "Series,Subseries,Title|{0},{1},a|ditto,,b|Maps,Wives,c|{0},{1},d|{0},,"
    path = typed(tmp_path, content.format("Mrs Oake", "Wives"))
    series, subseries, *_ = read(path)
    note = FieldRecord("context_note", "Why")
    edits = {
        series.position: UnitEdit({("title", 0): "Ann Oake"}, [note]),
        subseries.position: UnitEdit({("title", 0): "Women"}),
    }
    after = content.format("Ann Oake", "Women").replace("|", "\n")
    after = after.replace("Title", "Title,Series note").replace(",a", ",a,Context note: Why")
    assert write(path, edits, tmp_path / "b.csv").read_text() == after + "\n"
    series, _, first, *_ = read(tmp_path / "b.csv")
    assert texts(series) == {("title", 0): "Ann Oake", ("context_note", 0): "Why"}
    assert texts(first) == {("title", 0): "a"}
    edit = UnitEdit({("context_note", 0): "Because"})
    out = write(tmp_path / "b.csv", {series.position: edit}, tmp_path / "c.csv")
    assert out.read_text() == after.replace("Why", "Because") + "\n"


def test_a_collection_that_is_named_once_has_all_the_rows(shared):
    units = read(shared / "cases/box-lists/collection-once.xlsx")
    assert [unit.extra["collection"] for unit in units] == ["Gow Papers"] * 3


def test_a_person_chooses_the_header_and_it_is_found_again_by_its_names(tmp_path):
    content = "Title,Date|Wat,Wanneer|Maps,1900"
    assert shape(read(typed(tmp_path, content))) == "Wat, Maps"
    mapping = {"header": 2, "columns": {"Wat": "title", "Wanneer": "dates"}}
    assert shape(read(typed(tmp_path, content), mapping)) == "Maps"
    assert shape(read(typed(tmp_path, "New,line|" + content), mapping)) == "Maps"
    none = {"header": 0, "columns": {"(column 1)": "title"}}
    assert shape(read(typed(tmp_path, content), none)) == "Title, Wat, Maps"


def test_a_stored_file_keeps_its_header_and_its_next_version_does_not(tmp_path):
    content = "Title:,Oake papers,|,,|Piece,Thing,Span|K/1,<i>Old</i> maps,1900"
    path = typed(tmp_path, content)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    mapping = {"held": {"sha256": digest, "line": 3, "verbatim": True}}
    units = read(path, mapping)
    assert shape(units) == "Piece, K/1" and units[1].fields[1].text == "<i>Old</i> maps"
    assert shape(read(typed(tmp_path, content + "|"), mapping)) == "Old maps"


def test_rows_that_are_no_unit_are_counted(tmp_path):
    read_log = ReadLog()
    units = read(typed(tmp_path, "Box,Title,Count|1,a,3|2,,|,,41"), read_log=read_log)
    assert shape(units) == "a" and list(read_log.left_out) == ["Count"]
    assert "no description: 2, the first on line 3" in " ".join(read_log.messages)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (7, "0000", "0007"),
        (12345, "000", "12345"),
        (7, '"MS "000', "MS 007"),
        (7, '"Box "General', "Box 7"),
        (199012, r"0000\/00", "1990/12"),
        (1.1, "0.00", "1.10"),
        (1.125, "0.0", "1.125"),
        (1901, "#,##0", "1901"),
        (0.1 + 0.2, "General", "0.3"),
        (datetime(1901, 3, 1), "mmm-yy", "Mar-1901"),
        (datetime(1901, 3, 4), r"[$-809]d\ mmmm\ yyyy;@", "4 March 1901"),
        (datetime(1901, 3, 4), "dd/mm/yyyy", "04/03/1901"),
        (datetime(1901, 3, 4), "mm-dd-yy", "1901-03-04"),
    ],
)
def test_a_cell_is_read_as_displayed(value, number_format, shown):
    assert displayed(value, number_format) == shown


def test_a_reference_keeps_its_zeros(shared):
    units = read(shared / "cases/box-lists/ref-0007.xlsx")
    assert [unit.reference_code for unit in units] == ["0007", "0008"]


def test_a_file_without_quoting_is_written_without(shared, tmp_path):
    path = shared / "cases/reading/tab-quoted-words.tsv"
    assert texts(read(path)[0])["scope", 0] == '"Miller and wife"'
    out = write(path, {2: UnitEdit({("title", 0): '"Meg Dow", at the mill'})}, tmp_path / "b.tsv")
    assert out.read_bytes() == path.read_bytes().replace(b'Old Meg"', b'Meg Dow",')


_WORDS = st.text('ab ",', min_size=1).map(str.strip).filter(lambda text: "a" in text)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(_WORDS, _WORDS), min_size=1, max_size=4))
def test_quotation_marks_never_swallow_a_tab_delimited_row(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "a.tsv"
    lines = [f"{title}\t{scope}\t1900\n" for title, scope in rows]
    path.write_text("Title\tDescription\tDate\n" + "".join(lines))
    assert [unit.dates for unit in read(path)] == ["1900"] * len(rows)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_text_under_an_unknown_heading_or_none_is_read_and_written_back(tmp_path, name):
    header = ["Title", "Inscription", "Donor's address", "Seen", ""]
    path = save(tmp_path / name, [header, ["a", "To his wife", "Mill Lane", "12", "By a lady"]])
    (unit,) = read(path)
    assert [(field.label, field.text, field.internal) for field in unit.fields[1:]] == [
        ("Inscription", "To his wife", False),
        ("Donor's address", "Mill Lane", True),
        ("Column E", "By a lady", False),
    ]
    edit = UnitEdit({("other", 0): "To Ann", ("other", 2): "By Joan"})
    (after,) = read(write(path, {2: edit}, tmp_path / f"new-{name}"))
    assert [field.text for field in after.fields] == ["a", "To Ann", "Mill Lane", "By Joan"]


def test_a_note_far_down_and_to_the_right_is_read_and_written_back(tmp_path):
    rows = [["Title", "Date"], *[["a", 1900]] * 210, ["b", 1901, None, "From his wife"]]
    path = save(tmp_path / "a.xlsx", rows)
    assert read(path)[-1].fields[1].label == "Column D"
    out = write(path, {212: UnitEdit({("other", 0): "From Ann"})}, tmp_path / "b.xlsx")
    assert load_workbook(out).active["D212"].value == "From Ann"


def test_a_workbook_is_opened_once_however_many_sheets_it_has(tmp_path, monkeypatch):
    book, opened = Workbook(), []
    for number in range(12):
        sheet = book.create_sheet(f"Box {number}")
        for row in ["Series", "Title", "Date"], ["Maps", f"Map {number}", 1900]:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    real = xlsx.load_workbook
    monkeypatch.setattr(xlsx, "load_workbook", lambda *a, **k: opened.append(1) or real(*a, **k))
    units = list(registry.read(tmp_path / "a.xlsx", "box-list", ReadLog()))
    assert (depths(units), len(opened)) == ("0" + "1" * 12, 1)
    out = write(
        tmp_path / "a.xlsx",
        {units[0].position: UnitEdit({("title", 0): "Plans"})},
        tmp_path / "b.xlsx",
    )
    assert {sheet["A2"].value for sheet in load_workbook(out).worksheets[1:]} == {"Plans"}
