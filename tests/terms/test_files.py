import pytest

from catalog_review.core.formats import spreadsheet
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.terms.files import COLUMNS, as_sheet, read_terms
from catalog_review.flagging.terms.models import TermList
from catalog_review.flagging.terms.starter import install_starter_list, starter_terms

PAIRS = [("crone", "Age"), ("dotard", "Age"), ("yokel", "Place")]


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "terms"
    path.write_bytes(text.encode(encoding))
    return sorted((term.wording, term.category) for term in read_terms(path, "Mine").terms)


@pytest.mark.parametrize(
    ("name", "count", "categories"),
    [
        ("duke/lexicons.csv", 179, 8),
        ("rma-tool-2024/reparative-metadata-lexicon.csv", 192, 9),
        ("rma-tool-2024/LCSH-lexicon.csv", 427, 3),
        ("michigan/terms-LGBTQ.txt", 8, 1),
        ("michigan/terms-nativeAmerican.txt", 52, 1),
        ("michigan/terms-philippines.txt", 104, 1),
    ],
)
def test_published_lists_are_read_whole(shared, name, count, categories):
    terms = read_terms(shared / "lexicons" / name, "Mine").terms
    assert (len(terms), len({term.category for term in terms})) == (count, categories)
    assert all(term.wording == term.wording.strip("\ufeff \t") for term in terms)


@pytest.mark.parametrize(
    "text",
    [
        "term,category\ncrone,Age\ndotard,Age\nyokel,Place\n",
        "Our list\n\nCategory;TERM\r\nAge;crone \r\n;\r\nAge;dotard\r\nPlace;yokel",
        "Age,Place\ncrone,yokel\ndotard,\n",
        "Our list\n\nAge\tPlace\ncrone\tyokel\ndotard\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == PAIRS


@pytest.mark.parametrize("heading", ["", "Terms\n", "# Ours\n"])
def test_a_plain_list_keeps_its_first_line_and_its_commas(tmp_path, heading):
    terms = read(tmp_path, f"{heading}Poets, Manx\ncrone,\n\nword\nné\n", "cp1252")
    assert terms == [(word, "Mine") for word in ("Poets, Manx", "crone", "né", "word")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no terms"),
        ("crone, dotard, yokel", "no terms"),
        ("crone,Age\ndotard,Age\nyokel,Place\n", "Add a first row that names the columns"),
        ("Label,Category\ncrone,Age\n", "Add a first row that names the columns"),
        ("crone\ndotard*\n", "Line 2: .* wildcard"),
        ("crone\n???\n", "Line 2: .* no word"),
        (f"crone\n{'long ' * 50}\n", "Line 2: .* longer than"),
        ("category\n" + "Age\n" * 10, "has the column of terms"),
        ("term,term\na,b\n", "two columns"),
        ("term,priority\ncrone,urgent\n", "Line 2: A priority is high, medium or low"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(FormatError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_downloaded_list_reads_back_the_same(db, tmp_path, kind):
    install_starter_list()
    path = tmp_path / f"terms.{kind}"
    with path.open("wb") as out:
        spreadsheet.write(out, kind, [as_sheet(TermList.objects.get())])

    def contents(terms):
        return {tuple(getattr(term, name) for name in COLUMNS) for term in terms}

    assert contents(read_terms(path, "Mine").terms) == contents(list(starter_terms().values()))


def test_spellings_to_check_are_reported_if_the_character_set_was_assumed(tmp_path):
    path = tmp_path / "terms"
    path.write_bytes("crone\nnée\n".encode("mac_roman"))
    assert "Check these spellings: “nŽe”" in read_terms(path, "Mine").outcome(TermList(), 2)


@pytest.mark.parametrize(
    "column", ["priority\ncrone,High\nyokel,", "usually harmful\ncrone,yes\nyokel,"]
)
def test_a_term_has_medium_priority_unless_its_file_says_otherwise(tmp_path, column):
    (tmp_path / "terms").write_text(f"term,{column}\n")
    terms = read_terms(tmp_path / "terms", "Mine").terms
    assert [term.priority for term in terms] == ["high", "medium"]
