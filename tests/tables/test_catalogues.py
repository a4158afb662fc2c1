import csv
import io
import random
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from catalog_review.core.formats import registry
from catalog_review.core.formats.records import Edits, FieldRecord, FormatError, ReadLog, UnitEdit
from catalog_review.core.formats.text import clean_text

BOX_LIST = [
    ["Ref No", "Level", "Title", "Date(s)", "Description", "Box"],
    ["PEL", "Fonds", "Pellowe papers", "1868-1974", "Café accounts; £5", ""],
    ["PEL/1", "Series", "Letters", "1890s", "Two\nlines", "1"],
    ["PEL/10", "Series", "Plans", "", "", "2"],
    ["PEL/1/1", "Item", "From Mrs Oake", "1912", 'Signed "M."', "1"],
]
SAMPLES = {
    "atom-csv/isad-template.csv": ("atom-csv", 2),
    "atom-csv/rad-template.csv": ("atom-csv", 2),
    "atom-csv/import-order.csv": ("atom-csv", 34),
    "aspace-bulk/template.csv": ("aspace-bulk", 0),
    "aspace-bulk/two-rows.csv": ("aspace-bulk", 2),
    "aspace-bulk/tyler-box36.xlsx": ("aspace-bulk", 28),
}


def save(path, rows, separator=",", encoding="utf-8"):
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator).writerows(rows)
        path.write_bytes(buffer.getvalue().encode(encoding))
    return path


def read(path, mapping=None, read_log=None):
    return list(registry.read(path, registry.detect(path), read_log or ReadLog(), mapping))


def texts(unit):
    return {(field.element, field.occurrence): field.text for field in unit.fields}


def outline(units):
    titles = {unit.position: texts(unit)["title", 0] for unit in units}
    return [(titles[unit.position], titles.get(unit.parent)) for unit in units]


def write(path, units, out):
    registry.write(path, registry.detect(path), Edits(units, date(2026, 3, 1), "Revised"), out)
    return out


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_give_their_format_and_count(shared, name):
    path, read_log = shared / "catalogues" / name, ReadLog()
    units = read(path, read_log=read_log)
    assert (registry.detect(path), len(units)) == SAMPLES[name]
    assert sum(unit.parent is None for unit in units) == min(1, len(units))
    assert any("empty template" in message for message in read_log.messages) == (not units)


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [
        ("a.csv", ",", "utf-8"),
        ("a.csv", ";", "cp1252"),
        ("a.tsv", "\t", "utf-16"),
        ("a.xlsx", 0, 0),
    ],
)
def test_an_untidy_box_list_reads_like_a_clean_one(tmp_path, name, separator, encoding):
    header = [cell.upper() for cell in BOX_LIST[0]]
    rows = [["Box list"], ["Title", "Papers"], [], header, BOX_LIST[1], [""] * 6, *BOX_LIST[2:]]
    units = read(save(tmp_path / name, rows, separator, encoding))
    assert outline(units) == [
        ("Pellowe papers", None),
        ("Letters", "Pellowe papers"),
        ("From Mrs Oake", "Letters"),
        ("Plans", "Pellowe papers"),
    ]
    assert texts(units[0])["scope", 0] == "Café accounts; £5"
    assert (units[1].level, units[1].year_from, units[1].year_to) == ("series", 1890, 1899)


@pytest.mark.parametrize(
    "rows",
    [
        [["ID", "Parent ID", "Title"], [3, 2, "c"], [1, "", "a"], [2, 1, "b"]],
        [["Ref", "Part of", "Title"], ["X", "", "a"], ["Y", "x", "b"], ["Z", "Y", "c"]],
        [["Level", "Title"], ["Collection", "a"], ["Sub-series", "b"], ["Folder", "c"]],
        [
            ["3.1.1 Reference code", "Description"],
            ["MS 1", "a"],
            ["MS 1.2", "b"],
            ["MS 1.2.7", "c"],
        ],
    ],
)
def test_the_tree_comes_from_what_the_list_has(tmp_path, rows):
    assert outline(read(save(tmp_path / "a.csv", rows))) == [("a", None), ("b", "a"), ("c", "b")]


@pytest.mark.parametrize(
    "content",
    [
        "Shelf;Title\n1;Oake, Mary, John, Ann\n2;Plans\n",
        ',Title\n0,"Oake, Mary, John, Ann"\n1,Plans\n',
        'Title,Papers\nBox,Title\n1,"Oake, Mary, John, Ann"\n1,Plans\n',
        "Title\nOake, Mary, John, Ann\nPlans\n",
    ],
)
def test_a_header_with_one_familiar_name_is_found(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    assert outline(read(tmp_path / "a.csv")) == [("Oake, Mary, John, Ann", None), ("Plans", None)]


def test_a_circle_of_parents_is_refused(tmp_path):
    with pytest.raises(FormatError, match="Line 2.*circle"):
        read(save(tmp_path / "a.csv", [["id", "parent", "title"], [1, 2, "a"], [2, 1, "b"]]))


def test_a_mapping_corrects_unknown_headers(tmp_path):
    path = save(tmp_path / "a.csv", [["Nr", "Wat", "Geheim"], ["1", "Series", "Key under mat"]])
    with pytest.raises(FormatError, match="Nr, Wat, Geheim"):
        read(path)
    (unit,) = read(path, {"columns": {"Wat": "title", "Geheim": "internal_note"}})
    assert [(f.element, f.internal) for f in unit.fields] == [("title", False), ("note", True)]


def test_atom_drafts_translations_and_piped_values(tmp_path):
    rows = [
        ["legacyId", "parentId", "title", "generalNote", "publicationStatus", "culture"],
        [1, "", "Papiers", "", "Draft", "fr"],
        [1, "", "Papers", "One|NULL|Two", "Draft", "en"],
        [2, 1, "Letters", "", "", "en"],
    ]
    top, child = read(save(tmp_path / "a.csv", rows))
    assert list(texts(top).values()) == ["Papers", "One", "Two", "Papiers"]
    assert child.draft and top.description_language == "eng"


def test_sheets_with_the_same_header_are_read_and_written(tmp_path):
    book = Workbook()
    for box in ("Box 1", "Box 2"):
        sheet = book.create_sheet(box)
        sheet.append(["Title", "Date"])
        sheet.append([f"In {box}", 1900, "pencil note"])
    book.save(tmp_path / "a.xlsx")
    second = read(tmp_path / "a.xlsx")[1]
    edit = UnitEdit({("title", 0): "=Sum"}, [FieldRecord("context_note", "Why")])
    out = load_workbook(write(tmp_path / "a.xlsx", {second.position: edit}, tmp_path / "b.xlsx"))
    assert [cell.value for cell in out["Box 2"][2]] == [" =Sum", 1900, "pencil note", "Why"]
    assert out["Box 1"]["A2"].value == "In Box 1"


def test_only_revised_cells_change(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b'List\r\n"Ref";Title\r\n"1";"Caf\xe9"\r\n\r\n"2";Mrs Oake\r\n')
    edit = UnitEdit({("title", 0): "Zoë; Oake"}, [FieldRecord("processing", "Done")])
    assert write(path, {5: edit}, tmp_path / "b.csv").read_bytes() == (
        b'List\r\n"Ref";Title;Processing Information\r\n"1";"Caf\xe9"\r\n\r\n'
        b'"2";"Zo\xeb; Oake";Revision note: Done\r\n'
    )


WORDING = st.text('aé 😀,;"\n\t=-<&', min_size=1).map(clean_text).filter(bool)
NOTES = st.sampled_from(["processing", "context_note", "content_warning"])


@pytest.fixture(scope="module")
def files(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    return [
        *(shared / "catalogues" / name for name, (_, count) in SAMPLES.items() if count),
        save(folder / "a.csv", BOX_LIST, ";", "cp1252"),
        save(folder / "a.tsv", BOX_LIST, "\t", "utf-16"),
        save(folder / "a.xlsx", BOX_LIST),
        save(folder / "one.csv", [["Title"], ["Oake, Mary"], ["Plans"]], "\t"),
    ]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(data=st.data())
def test_revisions_come_back_and_nothing_else_changes(files, tmp_path_factory, data):
    path = data.draw(st.sampled_from(files))
    before = read(path)
    expected = [[(field.element, field.text) for field in unit.fields] for unit in before]
    edits = {}
    for index in data.draw(st.sets(st.integers(0, len(before) - 1), min_size=1, max_size=3)):
        edit = edits[before[index].position] = UnitEdit()
        for number in data.draw(st.sets(st.integers(0, len(expected[index]) - 1), max_size=3)):
            field, text = before[index].fields[number], data.draw(WORDING)
            # Under an unknown heading, only words are read.
            text = f"Words {text}" if field.element == "other" else text
            edit.texts[field.element, field.occurrence] = text
            expected[index][number] = field.element, text
        for element, text in data.draw(st.lists(st.tuples(NOTES, WORDING), max_size=3)):
            edit.additions.append(FieldRecord(element, text))
            expected[index].append((element, text))
    after = read(write(path, edits, tmp_path_factory.getbasetemp() / "out"))
    assert outline_of_codes(after) == outline_of_codes(before)
    assert [sorted((f.element, f.text) for f in unit.fields) for unit in after] == [
        sorted(fields) for fields in expected
    ]


def outline_of_codes(units):
    return [(unit.reference_code, unit.level, unit.dates, unit.parent is None) for unit in units]


def test_damaged_files_give_a_message_and_never_crash(files, tmp_path):
    chance, refused = random.Random(1), 0
    for _ in range(150):
        content = bytearray(chance.choice(files[2:]).read_bytes()[:12_000])
        for _ in range(chance.randint(1, 6)):
            content[chance.randrange(len(content))] = chance.choice(b'",;\n\r\0\xff\x811')
        (tmp_path / "a").write_bytes(content)
        refused += 1
        with suppress(FormatError):
            read(tmp_path / "a")
            refused -= 1
    assert 0 < refused < 150


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 30_000_000)
    with pytest.raises(FormatError, match="times its size"):
        registry.detect(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("column", "cell", "hidden"),
    [
        ("Audience", "Internal only", True),
        ("Audience", "Not for publication", True),
        ("Publication status", "Draft - unchecked", True),
        ("Publication status", "Borrador", True),
        ("Catalogue status", "In progress", True),
        ("Publish", "FALSCH", True),
        ("Publish", "Unpublished", True),
        ("Confidential", "Yes", True),
        ("Audience", "Unrestricted", False),
        ("Audience", "Not restricted", False),
        ("Audience", "International", True),
        ("Publish", "Published", False),
        ("Internal", "No", False),
    ],
)
def test_any_status_column_can_hide_a_row(tmp_path, column, cell, hidden):
    (unit,) = read(save(tmp_path / "a.csv", [["Title", "Status", column], ["a", "Done", cell]]))
    assert (unit.internal or unit.draft) == hidden


@pytest.mark.parametrize("column", ["Notes (internal)", "Summary (staff only)", "Private remarks"])
def test_a_column_headed_as_internal_stays_internal(tmp_path, column):
    (unit,) = read(save(tmp_path / "a.csv", [["Title", column], ["a", "Key under mat"]]))
    assert [(f.text, f.internal) for f in unit.fields] == [("a", False), ("Key under mat", True)]


def test_western_european_text_is_never_taken_for_another_code_page(tmp_path):
    title = "Þjóðþing, pääsiäinen, créée, ¿Qué? 3m³, 1¼in, Žižek, ×××××"
    path = save(tmp_path / "a.csv", [["Box", "Title"], [1, title]], encoding="cp1252")
    assert outline(read(path)) == [(title, None)]


@pytest.mark.parametrize(
    ("encoding", "title", "to_check"),
    [
        ("cp1250", "Dopisy Dvořáka: Dvořák, účty", "“Dvoøáka:”, “úèty”"),
        ("cp1251", "Письма жены", "“Ïèñüìà”, “æåíû”"),
        ("mac_roman", "Mrs Oake’s café", "“OakeÕs”, “cafŽ”"),
        ("cp1254", "Kadınlar Birliği", "“Kadýnlar”, “Birliði”"),
        ("cp1257", "Laiškai žmonai", "“Laiðkai”, “þmonai”"),
        ("cp1252", "Bréf til Guðrúnar", "“Bréf”, “Guðrúnar”"),
    ],
)
def test_an_assumed_character_set_is_reported_until_one_is_chosen(
    tmp_path, encoding, title, to_check
):
    rows, read_log = [["Title"], [title]], ReadLog()
    path = save(tmp_path / "a.csv", rows, encoding=encoding)
    read(path, None, read_log)
    assert (
        f"read as Western European. Check these spellings: {to_check}." in read_log.messages.pop()
    )
    assert outline(read(path, {"encoding": encoding}, read_log)) == [(title, None)]
    # The choice is remembered, and the next version may well be saved as UTF-8.
    assert outline(read(save(path, rows), {"encoding": encoding})) == [(title, None)]
    read(path, None, read_log)
    assert not read_log.messages


def test_the_rule_under_a_markdown_header_is_no_unit(tmp_path):
    (tmp_path / "a.csv").write_text("# List\n\n| Ref | Title |\n|:---| --- |\n| A | Plans |\n")
    assert outline(read(tmp_path / "a.csv")) == [("Plans", None)]


def test_dates_left_as_excel_numbers_are_reported(tmp_path):
    read_log = ReadLog()
    rows = [["Title", "Date"], ["a", 1912], ["b", 18264]]
    units = read(save(tmp_path / "a.xlsx", rows), read_log=read_log)
    assert [unit.year_from for unit in units] == [1912, None]
    assert "first on line 3" in read_log.messages[0]
