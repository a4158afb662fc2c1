import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from catalog_review.core.formats.records import UnitEdit
from tests.tables.test_catalogues import read, texts, write

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STRINGS = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"


def workbook(path, marked, as_excel):
    """Words between asterisks are italic."""
    fonts = InlineFont(sz=11), InlineFont(sz=11, i=True)
    pieces = [TextBlock(fonts[n % 2], piece) for n, piece in enumerate(marked.split("*")) if piece]
    book = Workbook()
    book.active.append(["Title"])
    book.active["A2"] = CellRichText(pieces)
    book.save(path)
    if as_excel:
        share_the_string(path)
    return path


def share_the_string(path):
    """Excel keeps a cell's text in a table of strings, and openpyxl in the cell."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    before, _, rest = parts["xl/worksheets/sheet1.xml"].rpartition('t="inlineStr"><is>')
    runs, _, after = rest.partition("</is>")
    parts["xl/worksheets/sheet1.xml"] = f'{before}t="s"><v>1</v>{after}'
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}"><si><t>a</t></si><si>{runs}</si></sst>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        "</Types>", f'<Override PartName="/xl/sharedStrings.xml" ContentType="{STRINGS}"/></Types>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("as_excel", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Mrs John Oake in *Ivanhoe*, act 2", "Mary Oake in *Ivanhoe*, act 2"),
        ("*The Good Wife* by Mrs Oake", "New: *The Good Old Spouse* by Mary Oake"),
        ("Log of the *Anne*", "Log of the *Anne* (a ketch)"),
        ("HMS *Anne*'s men", "HMS *Anne*'s crew"),
        ("The *Girl*s *Annual*", "Her *Girl*s *Annual*"),
        ("*Ivanhoe* programme by a girl", "programme"),
    ],
)
def test_words_keep_their_font_through_a_revision(tmp_path, before, after, as_excel):
    path, text = workbook(tmp_path / "a.xlsx", before, as_excel), after.replace("*", "")
    out = write(path, {2: UnitEdit({("title", 0): text})}, tmp_path / "b.xlsx")
    cell = load_workbook(out, rich_text=True).active["A2"].value
    marked = "".join(f"*{run.text}*" if run.font.i else run.text for run in cell)
    assert marked.replace("**", "") == after
    assert texts(read(out)[0]) == {("title", 0): text}
