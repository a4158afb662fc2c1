from django.urls import reverse
from lxml import html
from playwright.sync_api import expect

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.evidence.reports.counts.rollups import count_units
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.projects.editing import Definition, save_project
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Assignment
from tests.browser import assert_accessible
from tests.review.support import flag_on

NEW = reverse("projects:new")


def test_a_manager_makes_a_project_and_opens_its_queue(estates, page_as, manager):
    page = page_as(manager, NEW)
    page.get_by_label("Name").fill("Slavery, phase 1")
    page.get_by_label("Slavery", exact=True).check()
    page.get_by_role("combobox").fill("estate")
    page.get_by_role("option", name="Add all 2 that match").click()
    page.get_by_role("checkbox", name="Orr estate papers").uncheck()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Ashby estate papers")).to_be_visible()
    page.get_by_role("link", name="Open its queue").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Review: Slavery, phase 1")
    assert sorted(page.locator(".queue .record").all_inner_texts()) == [
        "Ashby ledger",
        "Ashby lists",
    ]


def test_progress_counts_only_the_projects_own_flags(project, client_as, archivist):
    theirs = Flag.objects.exclude(fonds__in=project.fonds.all(), code="Term: Slavery")
    decide(
        [flag_on("slaves").pk, *theirs.values_list("pk", flat=True)], "confirmed", Act(archivist)
    )

    count_units(list(Unit.objects.values_list("pk", flat=True)))

    page = client_as(archivist).get(reverse("projects:index")).text

    assert "1 of 2 flags decided (50%)" in page and "0 high and 1 medium to go" in page


def test_a_project_needs_its_own_name_and_some_fonds(project, client_as, manager):
    client = client_as(manager)
    refused = {
        "already a project called": {"name": " slavery,  PHASE 1", "has_every_fonds": "on"},
        "at least one collection": {"name": "Faith"},
        "not one of the available choices": {"name": "Faith", "topics": "Omission"},
    }
    for message, sent in refused.items():
        page = client.post(NEW, sent)
        assert (page.status_code, message in page.text) == (400, True)

    assert Project.objects.count() == 1


def test_a_colleagues_edit_is_not_overwritten_unseen(project, estates, client_as, manager):
    client, address = client_as(manager), reverse("projects:edit", args=[project.pk])
    seen = client.get(address).context["form"]["seen"].value()
    save_project(Definition("Theirs", None), manager, project.pk, seen)
    mine = {"name": "Mine", "fonds": estates[1].pk, "topics": "Faith"}

    page = client.post(address, {**mine, "seen": seen})
    assert "Someone else has changed" in page.text and Project.objects.get().name == "Theirs"

    again = {**mine, "seen": page.context["form"]["seen"].value()}
    assert [client.post(address, again).status_code for _ in range(2)] == [302, 302]
    assert Definition.of(Project.objects.get()) == Definition("Mine", [estates[1].pk], ["Faith"])


def test_deleting_a_project_keeps_the_work(project, client_as, manager):
    client, address = client_as(manager), reverse("projects:delete", args=[project.pk])
    decide([flag_on("slaves").pk], "confirmed", Act(manager))

    assert "Deleted “Slavery, phase 1”" in client.post(address, follow=True).text
    assert "already been deleted" in client.post(address, follow=True).text
    assert flag_on("slaves").status == "confirmed"


def test_a_volunteer_is_told_nothing_of_a_hidden_fonds(project, estates, client_as, volunteer):
    project.fonds.add(estates[1])
    Fonds.objects.filter(pk=estates[0].pk).update(hidden=True)

    page = client_as(volunteer).get(reverse("projects:index")).text

    assert "Orr estate" in page and "Ashby" not in page and "2 collections" not in page


def test_many_fonds_are_assigned_at_once_or_not_at_all(estates, client_as, archivist, manager):
    address, both = reverse("review:assignments"), [fonds.pk for fonds in estates]
    client_as(manager).post(address, {"fonds": both[1], "reviewer": manager.pk})

    page = client_as(archivist).post(address, {"fonds": both, "reviewer": archivist.pk})
    assert page.status_code == 403 and f"papers” is assigned to {manager}" in page.text
    assert Assignment.objects.get().reviewer == manager

    client_as(manager).post(address, {"fonds": both, "reviewer": archivist.pk})
    assert Assignment.objects.filter(reviewer=archivist).count() == 2


def test_each_link_of_a_project_opens_a_page_about_it(project, client_as, manager):
    client = client_as(manager)
    page = html.fromstring(client.get(reverse("projects:index")).text)

    links = page.xpath("//main//li//a/@href")

    assert len(links) == 6
    for link in links:
        opened = html.fromstring(client.get(link).text)
        assert any(
            project.name in text for text in opened.xpath("//main//text()[not(ancestor::select)]")
        ), link
