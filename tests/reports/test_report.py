import io
import random
import re
from decimal import Decimal

import openpyxl
import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from lxml import html

from catalog_review.catalog.models import Fonds
from catalog_review.catalog.privacy import restrict
from catalog_review.core.errors import Refused
from catalog_review.core.text.excerpts import Excerpt
from catalog_review.evidence.reports.counts.measures import TO_DECIDE
from catalog_review.evidence.reports.dashboard.page import dashboard_of
from catalog_review.evidence.reports.document.costs import Costing, apportion
from catalog_review.evidence.reports.document.quoting import masked
from catalog_review.evidence.reports.document.report import report_on
from catalog_review.evidence.reports.document.statement import statements
from catalog_review.evidence.reports.pace import team_pace
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.rewording import Change, revise_fields
from catalog_review.flagging.terms.editing import add_terms
from catalog_review.flagging.terms.models import Term, TermList
from classifiers.terms.vocabulary import vocabulary
from tests.factories import field_with, make_fonds, run_jobs
from tests.reports.helpers import judge, reword

LETTER = "Letter from Mrs John Hale"


def written(path, *options):
    call_command("report", "--out", str(path), *options, stdout=io.StringIO(), stderr=io.StringIO())
    if path.suffix == ".html":
        return path.read_text("utf-8")
    return " ".join(str(list(sheet.values)) for sheet in openpyxl.load_workbook(path))


def tables(page):
    """By caption, the rows of each table as text."""
    return {
        figure.findtext("figcaption"): [
            [cell.text_content().strip() for cell in row] for row in figure.iterfind(".//tbody/tr")
        ]
        for figure in html.fromstring(page).iter("figure")
    }


def flag_terms(**topics):
    term_list = TermList.objects.create(name="Fictional terms")
    terms = [Term(wording=w, category=topic, priority=p) for w, (topic, p) in topics.items()]
    add_terms(term_list, terms, None)


def test_the_document_is_dated_complete_and_needs_no_other_file(fonds, archivist, tmp_path):
    reword(LETTER, "Letter from Ann Hale", archivist)
    run_jobs()
    page = html.fromstring(written(tmp_path / "report.html"))
    assert page.xpath("//time/@datetime") == [str(timezone.localdate())]
    assert page.xpath("//h2/text()") == [
        *("What was found", "Examples", "Gender in more detail", "Work done", "Work left"),
        "Method and limits",
    ]
    assert not page.xpath("//*[@href or @src]")
    quotes = [quote.text_content() for quote in page.xpath("//blockquote")]
    assert quotes[:2] == [f"Before {LETTER}", "After Letter from Ann Hale"]


@pytest.mark.parametrize("name", ["report.html", "report.xlsx"])
def test_sections_can_be_left_out(fonds, tmp_path, name):
    signs = ["Mrs John Hale", "£", "hour", "Havens"]
    options = ("--rate", "20", "--currency", "£")
    whole = written(tmp_path / name, *options)
    short = written(tmp_path / name, *options, "--without", "examples", "cost", "method")
    assert [sign for sign in signs if sign in whole] == signs
    assert [sign for sign in signs if sign in short] == []
    assert "Not an issue" in short


def test_every_topic_counts_and_examples_are_high_or_confirmed(db, archivist, tmp_path):
    flag_terms(zorblat=("Slavery", "high"), quindle=("Faith", "medium"), vexmore=("Praise", "low"))
    make_fonds(children=["A zorblat", "One quindle", "Two quindle", "A vexmore", LETTER])
    run_jobs()
    judge("Two quindle", "confirmed", archivist)
    page = written(tmp_path / "report.html")
    rows = {topic: figures for topic, *figures in tables(page)["Flags by topic"]}
    assert [" ".join(rows[topic]) for topic in ("Slavery", "Faith", "Praise")] == [
        *("1 0 0 0 0", "0 1 0 1 0", "0 0 1 0 0")
    ]
    quoted = {quote.text_content() for quote in html.fromstring(page).iter("blockquote")}
    assert quoted == {"A zorblat", "Two quindle", LETTER}
    Project.objects.create(name="Phase 1", has_every_fonds=True, topics=["Slavery"])
    page = written(tmp_path / "report.html", "--project", "phase 1")
    assert [row[0] for row in tables(page)["Flags by topic"]] == ["Slavery", "Total"]
    assert "zorblat" in page and "Hale" not in page and "Gender in more" not in page


def test_a_revision_that_keeps_the_flagged_words_is_not_quoted_as_a_fault(db, archivist, tmp_path):
    make_fonds(children=["Diary of Mrs John Orde"])
    run_jobs()
    wording = "Diary of Mrs John Orde, who is not named in it"
    field = field_with("Diary of Mrs John Orde")
    flags = list(field.flags.values_list("pk", flat=True))
    revise_fields([Change(field.pk, field.current_id, wording, flags)], Act(archivist, "Named"))
    run_jobs()
    page = written(tmp_path / "report.html")
    assert "As revised by our staff" in page and "Confirmed by our staff" not in page


def test_a_slur_is_masked_but_other_listed_words_are_not():
    slur = next(entry for entry in vocabulary().entries if entry.is_slur).forms[0]
    stars = re.sub(r"\B\w", "*", slur)
    assert masked(Excerpt(f"{slur} and ", slur, ".")) == (f"{stars} and ", stars, ".")
    assert masked(Excerpt("a ", "slave", "")).marked == "slave"


def test_every_table_agrees_with_the_dashboard_though_a_fonds_is_a_draft(fonds, manager, client_as):
    drafts = [{"title": LETTER, "scope": f"She wrote, {n}.", "draft": True} for n in range(13)]
    make_fonds("Embargoed papers", drafts, draft=True)
    run_jobs()
    judge("Card from Mrs John Hale", "confirmed", manager)
    judge("Portrait of Tom Reed and his wife", "dismissed", manager)
    run_jobs()
    client = client_as(manager)
    for subject in (None, fonds):
        scope, made = scope_of(subject), report_on(subject, Costing())
        query = {"fonds": subject.pk if subject else ""}
        content = client.get(reverse("reports:report"), {"format": "xlsx", **query}).content
        book = openpyxl.load_workbook(io.BytesIO(content))
        on_screen = dashboard_of(scope, team_pace()).charts
        compared = 0
        for name, chart in on_screen.items():
            if (title := name.replace("-", " ").capitalize()[:31]) not in book:
                assert name.startswith("phrases-")
                continue
            rows, theirs = list(book[title].values)[1:], chart.sheet().rows
            if name.startswith("phrases-") or name in ("roles", "pronouns"):
                # Wording with no public use has no row.
                theirs = [row for row in theirs if row[0] in {label for label, *_ in rows}]
            assert [numbers(row) for row in rows] == [numbers(row) for row in theirs], name
            compared += bool(rows)
        assert compared >= 12
        page = client.get(reverse("reports:report"), {"format": "html", **query}).text
        shown, total = tables(page), scope.figures.total
        assert shown["Flags by topic"][-1] == ["Total", *map(str, total[:5])]
        assert shown["Decisions and changes so far"][0] == ["Flags decided", str(total.decided)]
        assert made.budget.estimate == team_pace().estimate(scope.counts)
        assert dict(book["Pronouns"].values)["she"] == (1 if subject else 14)
        assert "counted in every figure, but never named or quoted" in page


def numbers(row):
    return [cell for cell in row if isinstance(cell, int | float)]


def test_a_report_on_a_draft_fonds_says_why_it_names_nothing(db, manager, client_as, tmp_path):
    letter = {"title": LETTER, "draft": True}
    fonds = make_fonds("Embargoed papers", [letter], draft=True, reference_code="EMB")
    run_jobs()
    project = Project.objects.create(name="Embargoed project")
    project.fonds.add(fonds)
    said, warning = io.StringIO(), "None of these descriptions is public"
    call_command("report", out=tmp_path / "r.html", fonds="EMB", stdout=io.StringIO(), stderr=said)
    assert warning in said.getvalue()
    for query in ({"fonds": fonds.pk}, {"project": project.pk}):
        assert warning in client_as(manager).get(reverse("reports:report"), query).text
        page = client_as(manager).get(reverse("reports:report"), {**query, "format": "html"}).text
        assert warning in page and "Embargoed" not in page


def test_cost_rows_multiply_out_add_up_and_leave_nothing_out(db, tmp_path):
    for n in range(13):
        letters = [f"{LETTER}, {1900 + k}" for k in range(n % 4 + 1)]
        last = make_fonds(f"Papers {n}", letters, scope="By Mrs Tom Orde.", reference_code=f"P{n}")
    run_jobs()
    options = ("--rate", "27.35", "--currency", "£")
    page = written(tmp_path / "report.html", *options)
    own = tables(written(tmp_path / "own.html", *options, "--fonds", last.reference_code))
    written(tmp_path / "report.xlsx", *options)
    shown = tables(page)["Review left, by collection"]
    every = list(openpyxl.load_workbook(tmp_path / "report.xlsx")["Counts by collection"].values)[
        1:
    ]
    every = [[row[0], row[1], *row[-2:]] for row in every] + shown[-1:]
    assert (shown[10][0], len(every)) == ("3 other collections", 14)
    assert own["Review left, by part"][-2][0] == "The description of the whole"
    for table in (shown, own["Review left, by part"], every):
        *rows, total = ([Decimal(str(cell)) for cell in row[1:]] for row in table)
        assert list(map(sum, zip(*rows, strict=True))) == total
        for phrases, hours, cost in (*rows, total):
            assert abs(hours * Decimal("27.35") - cost) < Decimal("0.01")
            assert abs(phrases * 2 / 60 - hours) < Decimal("0.02")
    hours = Decimal(shown[-1][2])
    low, high = map(Decimal, re.search(r"from ([\d.]+) to ([\d.]+) hours", page).groups())
    assert low < hours < high and f"cost about £{shown[-1][3]} at £27.35 an hour" in page


def test_shares_are_within_a_step_of_exact_and_add_up():
    rng, step = random.Random(1), Decimal("0.1")
    for _ in range(200):
        weights = [Decimal(rng.randint(0, 50)) for _ in range(rng.randint(0, 12))] + [Decimal(1)]
        total = rng.randint(0, 999) * step
        shares = apportion(total, weights, step)
        assert sum(shares) == total
        for share, weight in zip(shares, weights, strict=True):
            assert abs(share - total * weight / sum(weights)) < step


def test_cost_is_hours_times_the_rate_entered(fonds, manager, client_as):
    query = {"format": "xlsx", "rate": "20.50", "currency": "£", "minutes": "120"}
    client = client_as(manager)
    book = openpyxl.load_workbook(io.BytesIO(client.get(reverse("reports:report"), query).content))
    summary, flags = dict(book["Summary"].values), scope_of().counts[TO_DECIDE]
    assert flags and (summary["Hours left"], summary["Cost (£)"]) == (2 * flags, 41 * flags)
    assert list(book["Counts by collection"].values)[1][-2:] == (2 * flags, 41 * flags)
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


def test_an_audit_that_names_a_fonds_leaves_once_that_is_hidden(db, tmp_path):
    for title in ("East papers", "West papers"):
        make_fonds(title, ["School"] * 10)
    call_command("audit", "search", stdout=io.StringIO(), stderr=io.StringIO())
    assert "“West papers”" in written(tmp_path / "report.html")
    Fonds.objects.filter(title="West papers").update(hidden=True)
    assert "West papers" not in written(tmp_path / "report.html")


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
        ("report.html", ("--fonds", "ZZ"), "No collection has"),
        ("report.html", ("--project", "ZZ"), "No project is called"),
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


@pytest.mark.django_db
def test_the_statement_does_not_date_descriptions_before_their_records():
    children = [
        {"title": "Budgets", "year_from": 1961, "year_to": 2013},
        {"title": "Website", "year_from": 2010, "year_to": 9999},
        {"title": "Closed file", "year_from": 2020, "year_to": 2020, "internal": True},
    ]
    fonds = make_fonds(children=children, written_year=2003)
    run_jobs()
    (statement,) = statements([scope_of(fonds)])
    assert "is dated 2003, but it describes records up to 2013," in statement
    assert "written in" not in statement
