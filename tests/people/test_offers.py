import csv
import io

import pytest
from django.db import transaction
from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.privacy import restrict
from catalog_review.catalog.revisions import revise
from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.people.candidates import candidates_for
from catalog_review.flagging.people.dossier import others_like
from catalog_review.flagging.people.models import Marriage, Naming, Person, Research
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.undoing import undo
from catalog_review.operations.api.tokens import issue_token
from catalog_review.operations.removal.removing import remove_source
from catalog_review.transfer.exchange.importing.markings import keep_for_staff
from tests.browser import assert_accessible
from tests.exchange.helpers import rewrite
from tests.factories import field_with, make_fonds, run_jobs
from tests.people.support import person_named, research, reword, texts_of

pytestmark = pytest.mark.django_db

LETTER = "Letter from Mrs John Orde"
LIFE = "John Orde was a grocer. In 1870 he married Edith Garrow."
TWICE = f"{LIFE} In 1890 he married Ida Pim."
OFFERED = "Edith Garrow (Mrs John Orde)"


def suggestion(words="Mrs John Orde"):
    run_jobs()
    (only,) = {flag.suggestion for flag in Flag.objects.filter(matched=words, current=True)}
    return only


def review_url(text=LETTER):
    return reverse("review:field", args=[field_with(text).pk])


@pytest.mark.parametrize(
    ("title", "words", "details", "expected"),
    [
        (LETTER, "Mrs John Orde", {"biography": LIFE}, OFFERED),
        (LETTER, "Mrs John Orde", {"biography": TWICE}, "Mrs John Orde [Edith Garrow or Ida Pim]"),
        (LETTER, "Mrs John Orde", {"biography": f"{LIFE} His wife Edith Orde died."}, OFFERED),
        (LETTER, "Mrs John Orde", {"scope": "Edith Garrow married John Orde."}, OFFERED),
        (
            LETTER,
            "Mrs John Orde",
            {"creator": "Orde, John W. (John Wolcott), 1840-1910"}
            | {"biography": "1860 Moved to Leith\n\n1870 Married Edith Garrow"},
            OFFERED,
        ),
        (
            "Orde, Mrs. John",
            "Orde, Mrs. John",
            {"scope": "Album of John Orde and his wife Edith."},
            "Orde, Mrs. John [Edith Orde]",
        ),
        (
            "Letter from Mrs Wm. Orde",
            "Mrs Wm. Orde",
            {"subject": "Orde, Edith, 1850-1920 (wife of William Orde)"},
            "Edith Orde (Mrs Wm. Orde)",
        ),
        (
            "Letters to his wife",
            "his wife",
            {"creator": "Orde, John", "biography": LIFE},
            "his wife [Edith Garrow]",
        ),
        # Another man, and the woman's own husband.
        ("Letter from Mrs Hugh Orde", "Mrs Hugh Orde", {"biography": LIFE}, ""),
        ("Letter from Mrs J. Orde", "Mrs J. Orde", {"scope": "Jane Orde married Hugh Vane."}, ""),
        (
            "Letter from Mrs John A. Orde",
            "Mrs John A. Orde",
            {"scope": "Ida Pim, wife of John B. Orde"},
            "",
        ),
    ],
)
def test_the_suggestion(title, words, details, expected):
    make_fonds(children=[title], **details)
    assert suggestion(words) == expected


@pytest.mark.parametrize(
    ("title", "heading", "details", "expected"),
    [
        (LETTER, "Orde, Edith, 1850-1920", {}, "Edith Orde (Mrs John Orde)"),
        (LETTER, "Orde, Ann", {"biography": LIFE}, OFFERED),
        (LETTER, "Orde, John, 1840-1910", {}, ""),
        (LETTER, "Orde, Hugh", {}, ""),
        (LETTER, "Orde family", {}, ""),
        (LETTER, "Garrow, Edith", {}, ""),
        (f"{LETTER} to Ann Orde", "Orde, Ann", {}, ""),
        (f"{LETTER} and her daughter", "Orde, Ann", {}, ""),
        (LETTER, "Gardens", {"subject": "Orde, Ann"}, ""),
    ],
)
def test_the_access_point_under_her_title(title, heading, details, expected):
    make_fonds(children=[{"title": title, "subject": heading}], **details)
    assert suggestion() == expected


def test_a_name_from_a_heading_says_so_and_goes_with_the_heading(client_as, archivist):
    make_fonds(children=[{"title": LETTER, "creator": "Orde, Edith"}])
    assert suggestion() == "Edith Orde (Mrs John Orde)"
    assert "Heading only" in client_as(archivist).get(review_url()).text
    rewrite("Orde, Edith", "Garrow, Edith", archivist)
    assert suggestion() == ""


def test_a_forename_in_an_aside_is_not_taken_for_his_surname(archivist):
    make_fonds(children=["Mrs. Cameron (Edith) Orde"], scope="Ida Pim, wife of Hugh Cameron")
    run_jobs()
    people = Person.objects.filter(name__startswith="Mrs. Cameron")
    (candidates,) = candidates_for(people, archivist).values()
    assert [candidate.name for candidate in candidates] == ["Edith Orde"]


def test_the_same_words_for_two_mens_wives_get_no_suggestion():
    make_fonds(
        children=["Portrait of John Orde and his wife, and of Peter Wilson and his wife."],
        biography=LIFE,
    )
    assert suggestion("his wife") == ""


@pytest.mark.parametrize(
    ("words", "year", "is_offered"),
    [("Mrs John Orde", 1880, True), ("Mrs John Orde", 1930, False), ("Mrs J. Orde", 1880, False)],
)
def test_another_fonds_needs_a_full_name_and_near_dates(words, year, is_offered):
    make_fonds("Shop", biography=LIFE)
    make_fonds("Letters", [f"Letter from {words}"], year_from=year, year_to=year)
    assert ("Edith Garrow" in suggestion(words)) == is_offered


def test_evidence_in_the_fonds_rules_out_a_namesake_elsewhere():
    make_fonds("Strangers", scope="Ida Pim, wife of John Orde")
    make_fonds(children=[LETTER], biography=LIFE)
    assert suggestion() == OFFERED


def test_the_suggestion_follows_its_evidence(archivist, manager):
    make_fonds("Letters", [LETTER])
    assert suggestion() == ""
    shop = make_fonds("Shop", biography=LIFE)
    assert suggestion() == OFFERED
    with transaction.atomic():
        units_changed(Unit.objects.values_list("pk", flat=True))
    run_due(kind="analysis.classify")
    assert Flag.objects.filter(suggestion=OFFERED).exists()
    remove_source(shop.source, manager)
    assert suggestion() == ""

    make_fonds("Shop", biography=LIFE)
    reword(LIFE, LIFE.replace("Garrow", "Vane"), archivist)
    assert suggestion() == "Edith Vane (Mrs John Orde)"
    keep_for_staff(Fonds.objects.filter(title="Shop"))
    assert suggestion() == ""


def test_one_mans_wife_is_not_put_forward_for_every_his_wife(client_as, archivist):
    make_fonds(children=["Album of John Orde and his wife"], biography=LIFE)
    make_fonds("Other", ["Album of Peter Wilson and his wife"])
    run_jobs()
    flag = Flag.objects.filter(suggestion="his wife [Edith Garrow]").first()
    page = client_as(archivist).get(reverse("review:together"), {"phrase": flag.fingerprint})
    assert ">his wife</textarea>" in page.text


def test_a_new_creator_changes_whose_wife_she_is(archivist):
    make_fonds(children=["Letters to his wife"], creator="Orde, John", biography=LIFE)
    assert suggestion("his wife")
    reword("Orde, John", "Vane, Hugh", archivist)
    assert suggestion("his wife") == ""


def test_internal_evidence_is_for_staff(client_as, volunteer, archivist):
    make_fonds(children=[LETTER], biography=FieldRecord("biography", LIFE, internal=True))
    assert suggestion() == ""
    assert "Garrow" not in client_as(volunteer).get(review_url()).text
    page = client_as(archivist).get(review_url()).text
    assert OFFERED in page and "Not public" in page


def test_restricted_evidence_vanishes_before_any_job_has_run(client, client_as, archivist, manager):
    make_fonds(children=[LETTER], biography=LIFE)
    run_jobs()
    person = person_named("Mrs John Orde")
    addresses = [review_url(), person.get_absolute_url(), reverse("people:download") + "?naming=1"]
    addresses.append(reverse("exchange:flags") + "?kind=husbands-name")
    token = {"Authorization": f"Bearer {issue_token(archivist, 'Test')}"}

    def shown():
        pages = [client_as(archivist).get(address) for address in addresses]
        pages.append(client.get("/api/v1/flags?kind=husbands-name", headers=token))
        return [b"Edith Garrow" in page.getvalue() for page in pages]

    assert all(shown())
    field = field_with(LIFE)
    earlier = field.current
    revise(field, "John Orde was a grocer.", author=manager, reason="Asked", based_on=earlier.pk)
    restrict(earlier, manager=manager)
    assert not any(shown())
    assert suggestion() == ""
    assert not Marriage.objects.exclude(wife="").exists()


def test_her_husband_is_never_offered_as_her(archivist):
    names = ["John Orde", "J. Orde", "Mr Orde", "Mrs Orde", "Anne Orde", "Mrs John Orde"]
    make_fonds(children=[f"Letter from {name}" for name in names], biography=LIFE)
    run_jobs()

    def offered(name):
        return {other.name for other in others_like(person_named(name), archivist)}

    assert offered("Mrs John Orde") == {"Mrs Orde", "Anne Orde"}
    assert offered("Mrs Orde") == {"Mrs John Orde", "Anne Orde"}
    assert offered("John Orde") == {"J. Orde", "Mr Orde", "Anne Orde"}


@pytest.fixture
def preview(client_as, archivist):
    """Opens the preview of a candidate, and gives a function that saves it."""
    make_fonds(children=[LETTER], biography=LIFE, subject="Orde, John, Mrs.")
    run_jobs()
    client, person = client_as(archivist), Person.objects.get(naming=Naming.HUSBANDS_NAME)
    address = reverse("people:give_name", args=[person.pk]) + "?name=Edith+Garrow"

    def open_preview():
        context = client.get(address).context
        sent = {field.name: field.value() for field in context["form"]}
        sent["proposal"] = [proposal.token for proposal in context["proposals"]]
        return lambda: client.post(address, sent)

    return open_preview


def test_a_candidate_is_saved_once_in_every_field_and_can_be_undone(preview, archivist):
    save = preview()
    assert save().status_code == save().status_code == 302
    run_jobs()
    person = Person.objects.get(research__name="Edith Garrow")
    named = [f"Letter from {OFFERED}", "Orde, John, Mrs. [Edith Garrow]"]
    assert texts_of(person) == named
    assert Research.objects.get().source == "Biographical / Historical, Fictional papers"
    undo(Action.objects.get().batch, author=archivist)
    assert suggestion() == OFFERED
    preview()()
    run_jobs()
    assert (texts_of(person), Research.objects.count()) == (named, 1)


def test_a_colleagues_revision_or_research_stops_a_candidate(preview, manager):
    save = preview()
    reword(LETTER, f"{LETTER}, 1880", manager)
    assert "changed after this preview" in save().text
    assert not Research.objects.exists()
    save = preview()
    research(Person.objects.get(naming=Naming.HUSBANDS_NAME), manager, "Ida Pim")
    assert "changed after this preview" in save().text
    assert not Action.objects.exists()


def test_the_download_has_the_candidates_and_the_research(client_as, archivist):
    make_fonds(children=[LETTER, "Letter from Mrs Hugh Vane"], biography=LIFE)
    run_jobs()
    link = "https://example.org/1"
    research(person_named("Mrs Hugh Vane"), archivist, "=Ida", life_dates="1850-", authority=link)

    def rows(**asked):
        content = client_as(archivist).get(reverse("people:download"), asked).getvalue()
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))

    (orde,), (vane,) = rows(naming=1), rows(outcome="named")
    assert orde["names in the catalogue"] == "Edith Garrow"
    assert orde["their sources"].startswith("In 1870 he married Edith Garrow. [")
    assert [vane[c] for c in ("researched name", "life dates", "authority link")] == [
        "'=Ida",
        "1850-",
        link,
    ]
    workbook = client_as(archivist).get(reverse("people:download"), {"format": "xlsx"})
    assert workbook.getvalue().startswith(b"PK")


def test_one_key_previews_either_wife(page_as, archivist):
    make_fonds(children=[LETTER], biography=TWICE)
    run_jobs()
    page = page_as(archivist, person_named("Mrs John Orde").get_absolute_url())
    assert_accessible(page)
    page.keyboard.press("i")
    expect(page.get_by_role("heading", name="Put “Ida Pim”")).to_be_visible()

    page = page_as(archivist, review_url())
    expect(page.get_by_text("In 1890 he married Ida Pim.")).to_be_visible()
    assert_accessible(page)
    for key, wording in (("i", "Ida Pim (Mrs John Orde)"), ("Escape", ""), ("e", OFFERED)):
        page.keyboard.press(key)
        if wording:
            expect(page.get_by_label("New wording")).to_have_value(f"Letter from {wording}")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    assert {flag.status for flag in field_with(f"Letter from {OFFERED}").flags.all()} == {
        Status.REVISED
    }
