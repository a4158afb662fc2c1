import csv
import io
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from catalog_review.core.formats import spreadsheet
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.spreadsheet import Sheet
from catalog_review.core.formats.tables.delimited import encoding_of
from catalog_review.core.formats.tables.grid import read_dicts

ROWS = [{"id": "1", "text": "Café, £5; “Mrs” Reid"}, {"id": "2", "text": "Two\nlines"}]


def read(tmp_path, content):
    path = tmp_path / "file"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_dicts(path, ["text"], ["id"]))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, separator, encoding):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(
        [["My list, 2026"], [], [" ID", "Text "], ["", ""], *(row.values() for row in ROWS), []]
    )
    assert read(tmp_path, buffer.getvalue().encode(encoding)) == [(5, ROWS[0]), (6, ROWS[1])]


def test_commas_in_a_single_column_are_text(tmp_path):
    rows = read(tmp_path, 'text\nReid, Anne\n"Reid, Jo"\n"Ivanhoe" programme\ntext\n')
    texts = ["Reid, Anne", "Reid, Jo", '"Ivanhoe" programme', "text"]
    assert [row["text"] for _, row in rows] == texts


def test_utf8_is_never_taken_for_a_windows_encoding(tmp_path):
    text = "浇抖憾愤" * 4
    assert read(tmp_path, f"id,text\n1,{text}\n2,Mrs Oake’s £5\n")[0][1]["text"] == text


@settings(max_examples=200)
@given(st.text("aé£“’—€×Ã ", min_size=1), st.sampled_from(["utf_8", "utf_16"]))
def test_unicode_is_recognised_however_short_or_odd(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_text(text, encoding)
    assert encoding_of(path) == encoding


@pytest.mark.parametrize("text", ["né", "O’Neill", "£5", "“Ivanhoe”", "1901–10"])
def test_one_windows_character_in_a_short_file_is_read(tmp_path, text):
    assert read(tmp_path, f"text\n{text}".encode("cp1252")) == [(2, {"text": text})]


def test_long_cells_and_late_accents_are_read(tmp_path):
    text = "word " * 300_000 + "é"
    assert read(tmp_path, f"id,text\n1,{text}\n".encode("cp1252"))[0][1]["text"] == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("id,words\n1,a\n", "no column named 'text'"),
        ("text,Text\na,b\n", "two columns"),
        ("id,text\n1,a\n2,Reid, Anne\n", "Line 3 has 3 cells"),
        ('id,text\n1,"a\n2,b\n3,"c"\n', "Line 2: a quotation mark"),
        (b"id,text\n1,\x81\x8d\n", "not text in a known encoding"),
        (b"PK\x03\x04 cut off", "not an XLSX"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(FormatError, match=message):
        read(tmp_path, content)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text('aé😀,;|\t"\n\r ', min_size=1), min_size=1, max_size=4))
def test_any_cells_come_back_as_written(tmp_path_factory, texts):
    buffer = io.StringIO()
    csv.writer(buffer).writerows([("id", "text"), *enumerate(texts)])
    rows = read(tmp_path_factory.getbasetemp(), buffer.getvalue())
    assert [row["text"] for _, row in rows] == texts


FORMULAS = ["=1+1", "+44 131", "-dash", "@name"]


def test_formulas_stay_text_in_csv():
    content = b"".join(spreadsheet.csv_chunks(Sheet("S", ["text"], [[*FORMULAS, -1.5]])))
    assert content.decode("utf-8-sig").splitlines()[1] == "'=1+1,'+44 131,'-dash,'@name,-1.5"


def test_formulas_stay_text_in_xlsx(tmp_path):
    out = io.BytesIO()
    when = datetime(2026, 3, 1, tzinfo=UTC)
    sheets = [
        Sheet("a/b", ["when"], [[when]]),
        Sheet("Texts", ["text"], [[text] for text in [*FORMULAS, "bell\x07"]]),
    ]
    spreadsheet.write(out, "xlsx", sheets)
    assert {cell.data_type for (cell,) in load_workbook(out)["Texts"].rows} == {"s"}
    assert [row["text"] for _, row in read(tmp_path, out.getvalue())] == [*FORMULAS, "bell "]
