import re
from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html
from playwright.sync_api import expect

from catalog_review.catalog.models import Unit
from catalog_review.catalog.privacy import restrict
from catalog_review.catalog.revisions import revise
from catalog_review.evidence.reports.document.progress import drafting
from catalog_review.evidence.reports.document.progress.coverage import Coverage, recent_periods
from catalog_review.evidence.reports.document.progress.forms import LONGEST_TEXT, MOST_LINES
from catalog_review.evidence.reports.document.quoting import before_and_after
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.reading.signing import reopen, sign_off, version_of
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.undoing import undo
from tests.browser import assert_accessible
from tests.exchange.helpers import ead, exported, load
from tests.factories import add_field, field_with, make_fonds, run_jobs, unit_titled
from tests.people.support import person_named, research
from tests.reports.helpers import reword

LETTER = "Letter from Mrs John Hale"
REPORT, TEXT, EXAMPLES = "reports:progress", "reports:progress_text", "reports:progress_examples"


def finish(fonds, author):
    return sign_off(fonds, "Reviewed by the team.", author=author, undecided=999)


def change(old, new, author):
    field = field_with(old)
    revise(field, new, author=author, reason="A private note", based_on=field.current_id)
    return field


def printed(client, **query):
    """The words of the two pages."""
    page = html.fromstring(client.get(reverse(REPORT), query).text)
    for hint in page.xpath("//article//*[contains(@class, 'no-print')]"):
        hint.drop_tree()
    return " ".join(" ".join(page.xpath("//article//text()")).split())


def totals(text):
    counted = r"(\d+) (?:collections? fin|person n|people n|headings? ch|descriptions? rev)"
    return [int(number) for number in re.findall(counted, text)]


@pytest.fixture
def worked(db, archivist):
    """A fictional fonds with one of each kind of work."""
    fonds = make_fonds("Hale papers", [LETTER, {"title": "Deeds", "subject": "Old heading"}])
    run_jobs()
    research(person_named("Mrs John Hale"), archivist, "Ann Hale")
    reword(LETTER, "Letter from Ann Hale", archivist)
    change("Old heading", "New heading", archivist)
    signed = finish(fonds, archivist)
    run_jobs()
    return signed


def test_it_counts_the_work_of_its_period_and_project(worked, archivist, client_as):
    client, today = client_as(archivist), timezone.localdate()
    text = printed(client, start=today, end=today)
    assert "1 collection finished 1 person named 1 heading changed 1 description revised" in text
    for row in ("Hale papers", "Mrs John Hale Ann Hale", "Old heading New heading 1"):
        assert row in text
    assert "Before Letter from Mrs John Hale After Letter from Ann Hale" in text
    assert "Reviewed by the team" not in text and "We added" not in text and "We decided on" in text

    own, other = (Project.objects.create(name=name) for name in ("Own", "Other"))
    own.fonds.add(worked.fonds)
    other.fonds.add(make_fonds("Reid papers"))
    faith = Project.objects.create(name="Faith", has_every_fonds=True, topics=["Faith"])
    assert totals(printed(client, project=own.pk)) == [1, 1, 1, 1]
    assert totals(printed(client, project=faith.pk))[1::2] == [0, 0]
    for query in ({"project": other.pk}, {"end": today - timedelta(1)}, {"start": "2999-01-01"}):
        text = printed(client, **query)
        assert totals(text) == [0] * 4 and "We decided" not in text and "Hale" not in text


def test_work_that_was_taken_back_does_not_count(worked, archivist, client_as):
    reopen(worked.fonds, author=archivist, based_on=version_of(worked))
    undo(Action.objects.get(revision_count=1).batch, author=archivist)
    change("New heading", "Old heading", archivist)
    text = printed(client_as(archivist))
    assert totals(text) == [0, 1, 0, 0] and "Hale" not in text


def test_a_change_still_counts_once_the_catalogue_has_taken_it_up(archivist, client_as, tmp_path):
    load(ead(LETTER))
    change(LETTER, "Letter from Ann Hale", archivist)
    load(exported(tmp_path)["oake.xml"])
    text = printed(client_as(archivist))
    assert totals(text) == [0, 0, 0, 1] and f"Before {LETTER} After Letter from Ann" in text


def test_nothing_that_is_not_public_is_shown_even_if_it_was_picked(db, manager, client_as):
    note = {"title": "Note by Mrs Hugh Vane", "draft": True}
    draft = make_fonds("Embargoed papers", [note], draft=True)
    titles = [LETTER, "Card from Mrs Tom Orde", "Slander", "Gossip", "Deeds"]
    make_fonds("Hale papers", titles)
    run_jobs()
    research(person_named("Mrs Hugh Vane"), manager, "Zoe Vane")
    research(person_named("Mrs Tom Orde"), manager, "Zoe Orde")
    secret = change("Note by Mrs Hugh Vane", "Note by Zoe Vane", manager)
    add_field(
        unit_titled("Deeds"), "context_note", "Zoe", author=manager, reason="x", internal=True
    )
    finish(draft, manager)
    picks = [change(title, f"Reworded {title[0]}", manager) for title in ("Slander", "Gossip")]
    client = client_as(manager)
    for field in (*picks, secret):
        response = client.post(reverse(EXAMPLES), {"add": field.pk}, follow=True)
    assert "is not public, so it cannot be an example" in response.text
    assert "Slander" in printed(client) and "Gossip" in printed(client)

    restrict(picks[0].imported, manager=manager)
    Unit.objects.filter(pk=picks[1].unit_id).update(internal=True)
    run_jobs()
    assert totals(printed(client)) == [1, 2, 0, 3]
    for page in (client.get(reverse(name)).text for name in (REPORT, EXAMPLES)):
        assert not re.search("Embargoed|Vane|Zoe|Slander|Gossip|Reworded|private note", page)


def test_text_is_remembered_by_project_and_never_overwritten_unawares(db, manager, client_as):
    client, project = client_as(manager), Project.objects.create(name="Phase 1")

    def save(version, opening, **query):
        data = {"version": version, "title": "Spring", "opening": opening}
        return client.post(reverse(TEXT, query=query), data)

    assert [save(0, "<b>Ours</b>").status_code for _ in range(2)] == [302, 302]
    clash = save(0, "Theirs")
    assert clash.status_code == 400 and "Theirs</textarea>" in clash.text
    assert "Spring The whole catalogue" in printed(client) and "<b>Ours</b>" in printed(client)
    assert save(clash.context["form"]["version"].value(), "Theirs").status_code == 302
    assert "Theirs" in printed(client, start="2020-01-01")
    assert "We are reviewing" in printed(client, project=project.pk)
    for too_long in ("x" * (LONGEST_TEXT + 1), "x\n" * (MOST_LINES + 1)):
        assert save(0, too_long, project=project.pk).status_code == 400


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ({"start": "2030-02-01", "end": "2030-01-01"}, 400),
        ({"end": "9999-12-31"}, 400),
        ({"start": "spring"}, 400),
        ({"project": 99}, 404),
    ],
)
def test_a_period_or_project_that_cannot_be_read_is_refused(archivist, client_as, query, status):
    assert client_as(archivist).get(reverse(REPORT), query).status_code == status


def test_the_usual_periods_cross_a_year():
    periods = recent_periods(date(2031, 1, 31))
    assert periods["Last month"] == (date(2030, 12, 1), date(2030, 12, 31))
    assert periods["Last quarter"] == (date(2030, 10, 1), date(2030, 12, 31))


def test_the_change_that_is_quoted_is_the_one_by_the_flag():
    middle = " and then some words that stay as they were, "
    old, new = f"The chairman{middle}his wife", f"The chair{middle}Ann Hale"
    assert [side.marked for side in before_and_after(old, new, 10)] == ["chairman", "chair"]
    late = before_and_after(old, new, 10, near=len(old) - 4)
    assert [side.marked for side in late] == ["his wife", "Ann Hale"]


@pytest.mark.one_database
def test_the_fullest_report_prints_on_two_pages_and_so_does_the_emptiest(page_as, manager):
    def pages(paper):
        return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))

    page = page_as(manager, reverse(REPORT))
    assert pages("A4") == 2
    long = "Memorandum Among Many Women " * 12
    for n, surname in enumerate(["Hale", "Orde", "Vane", "Reid", "Gow", "Fen"]):
        scope = f"{long.lower()}from Mrs John {surname}, {long.lower()}"
        fonds = make_fonds(f"{long}{n}", scope=scope, subject=f"{long}{surname}")
        run_jobs()
        research(person_named(f"Mrs John {surname}"), manager, f"Ann {surname}")
        field = change(scope, f"{long.lower()}{long}Ann {surname}, {long.lower()}", manager)
        change(f"{long}{surname}", f"{surname} {long}", manager)
        finish(fonds, manager)
        if n < drafting.MOST_EXAMPLES - 1:
            drafting.pick_example(Coverage(), field.pk)
    add_field(fonds.unit, "context_note", long, author=manager, reason="Context")
    run_jobs()

    page.get_by_role("link", name="Examples", exact=True).click()
    page.get_by_role("button", name="Add:").first.click()
    expect(page.get_by_role("button", name="Add:").first).to_be_disabled()
    assert_accessible(page)
    page.get_by_role("link", name="Text", exact=True).click()
    page.get_by_label("Title").fill(long[:80])
    text = "\n".join([long[: LONGEST_TEXT // MOST_LINES - 2]] * MOST_LINES)
    for label in ("Introduction", "What comes next"):
        page.get_by_label(label).fill(text)
    page.get_by_role("button", name="Save the text").click()
    expect(page.get_by_text("And 1 more.")).to_have_count(3)
    expect(page.locator(".before-after")).to_have_count(drafting.MOST_EXAMPLES)
    assert_accessible(page)
    assert [pages("A4"), pages("Letter")] == [2, 2]
