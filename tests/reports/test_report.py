import io

import openpyxl
import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from lxml import html

from catalog_review.catalog.privacy import restrict
from catalog_review.core.errors import Refused
from catalog_review.evidence.reports.counts.measures import TO_DECIDE
from catalog_review.evidence.reports.document.statement import statements
from catalog_review.evidence.reports.scopes import scope_of
from tests.factories import field_with, make_fonds, run_jobs
from tests.reports.helpers import judge, reword

LETTER = "Letter from Mrs John Hale"


def written(path, *options):
    call_command("report", "--out", str(path), *options, stdout=io.StringIO(), stderr=io.StringIO())
    if path.suffix == ".html":
        return path.read_text("utf-8")
    return " ".join(str(list(sheet.values)) for sheet in openpyxl.load_workbook(path))


def test_the_document_is_dated_complete_and_needs_no_other_file(fonds, archivist, tmp_path):
    reword(LETTER, "Letter from Ann Hale", archivist)
    run_jobs()
    page = html.fromstring(written(tmp_path / "report.html"))
    assert page.xpath("//time/@datetime") == [str(timezone.localdate())]
    assert page.xpath("//h2/text()") == [
        *("Scope", "Results", "Examples", "Work done", "Work left", "Method", "Limits")
    ]
    assert not page.xpath("//*[@href or @src]")
    quotes = [quote.text_content() for quote in page.xpath("//blockquote")]
    assert quotes[:2] == [f"Before {LETTER}", "After Letter from Ann Hale"]


def test_cost_is_hours_times_the_rate_entered(fonds, manager, client_as):
    query = {"format": "xlsx", "rate": "20.50", "currency": "£", "minutes": "120"}
    client = client_as(manager)
    book = openpyxl.load_workbook(io.BytesIO(client.get(reverse("reports:report"), query).content))
    summary, flags = dict(book["Summary"].values), scope_of().counts[TO_DECIDE]
    assert flags and (summary["Hours left"], summary["Cost (£)"]) == (2 * flags, 41 * flags)
    assert list(book["Counts by fonds"].values)[1][-2:] == (2 * flags, 41 * flags)
    document = client.get(reverse("reports:report"), {**query, "format": "html"})
    assert f"about {2 * flags} hours, and cost about £{41 * flags}.00 at £20.50" in document.text
    assert client.get(reverse("reports:report"), {**query, "rate": "-1"}).status_code == 400


@pytest.mark.parametrize("name", ["report.html", "report.xlsx"])
@pytest.mark.parametrize("options", [(), ("--fonds", "hal")])
def test_nothing_internal_or_restricted_leaves(fonds, archivist, manager, tmp_path, name, options):
    hidden = [{"title": "Closed series", "internal": True, "children": [LETTER]}]
    make_fonds("Embargoed papers", hidden, internal=True, processing="Listed by Nosy Parker.")
    old = field_with("Portrait of Tom Reed and his wife").current
    reword(old.text, "Portrait of the Reeds", archivist)
    restrict(old, manager=manager)
    run_jobs()
    judge("Mrs Basil Quince signed.", "confirmed", archivist)
    text = written(tmp_path / name, *options)
    assert "Mrs John Hale" in text
    secrets = ["Quince", "Vane", "duchess", "Tom Reed", "Embargoed", "Closed series", "Nosy"]
    for secret in [*secrets, "private note", archivist.name]:
        assert secret not in text


def test_the_report_includes_the_latest_audit(fonds, tmp_path):
    call_command("audit", "wording", stdout=io.StringIO(), stderr=io.StringIO())
    for name in ("report.html", "report.xlsx"):
        assert "Too thin for a verdict" in written(tmp_path / name)


@pytest.mark.django_db
def test_an_empty_catalogue_has_a_report(tmp_path):
    assert "No flag is waiting" in written(tmp_path / "report.html", "--recount")
    assert "No flag is waiting" in written(tmp_path / "report.XLSX")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("report.pdf", (), "must end in .html or .xlsx"),
        ("report.html", ("--rate", "cheap"), "--rate: Enter a number"),
        ("report.html", ("--minutes", "nan"), "--minutes: Enter a number"),
        ("report.html", ("--fonds", "ZZ"), "No fonds has"),
    ],
)
@pytest.mark.django_db
def test_the_command_names_what_is_wrong(tmp_path, name, options, message):
    with pytest.raises(Refused, match=message):
        written(tmp_path / name, *options)
    assert not list(tmp_path.iterdir())


@pytest.mark.django_db
def test_the_statement_claims_only_what_has_happened(archivist):
    children = [
        {"title": LETTER, "written_year": 2004},
        {"title": "Notes by the chairman", "written_year": 1990},
        {"title": "Closed file", "written_year": 1850, "internal": True},
    ]
    fonds = make_fonds(children=children, written_year=1978, processing="Listed from cards.")

    def statement():
        run_jobs()
        return statements([scope_of(fonds)])[0]

    assert "The descriptions of this collection were written between 1978 and 2004" in statement()
    assert "“Listed from cards.”" in statement() and "have not yet reviewed" in statement()
    reword(LETTER, "Letter from Ann Hale", archivist)
    assert "reviewed some of" in statement() and "revised 1 description," in statement()
    judge("Notes by the chairman", "dismissed", archivist)
    assert "reviewed all of" in statement()
