from django.urls import reverse
from playwright.sync_api import expect

from catalog_review.catalog.privacy import lift_restriction, restrict
from catalog_review.catalog.revisions import revise
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.people import editing, worklist
from catalog_review.flagging.people.models import Person
from tests.browser import assert_accessible
from tests.factories import field_with, make_fonds, run_jobs
from tests.people.support import person_named, research, reword, texts_of


def test_from_the_worklist_to_a_name_in_every_mention_and_back(page_as, archivist):
    titles = ["Letter from Mrs John Orde", "Diary kept by Mrs Orde", "Note sent to Mrs Orde"]
    make_fonds(children=[*titles, "Letters of Peter Wilson and his wife"])
    run_jobs()
    page = page_as(archivist, reverse("people:index"))
    expect(page.locator(".record")).to_have_text(
        ["Mrs John Orde", "Mrs Orde", "his wife", "Peter Wilson"]
    )
    assert_accessible(page)
    page.get_by_role("link", name="Mrs John Orde").click()
    expect(page.get_by_text("evidence, not a verdict")).to_be_visible()
    page.get_by_label("Mrs Orde is the same person").check()
    page.get_by_role("button", name="Merge the ticked").click()
    page.get_by_role("listitem").filter(has_text="Note sent").get_by_role("checkbox").check()
    page.get_by_role("button", name="Split off").click()
    expect(page.get_by_role("heading", name="1 mention")).to_be_visible()

    page.get_by_role("link", name="Mrs John Orde").click()
    page.get_by_label("Fuller name").fill("Anne Orde")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_text("Give the source")).to_be_visible()
    page.get_by_label("Source, or where").fill("Parish register")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_text("Your research is recorded")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Preview this name").click()
    expect(page.get_by_text("2 descriptions can be changed")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save the ticked").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert field_with("Diary kept by Anne Orde (Mrs Orde)")
    assert field_with("Note sent to Mrs Orde")
    with page.expect_navigation():
        page.get_by_role("button", name="Undo").click()
    run_jobs()
    assert texts_of(person_named("Mrs John Orde")) == sorted(titles[:2])


def test_evidence_comes_from_other_descriptions(client_as, archivist):
    make_fonds("First", ["Letter from Robin Orde"])
    make_fonds("Second", biography="Robin Orde was born in 1901. She taught at Leith.")
    run_jobs()
    page = client_as(archivist).get(person_named("Robin Orde").get_absolute_url())
    assert [(item.word, item.count) for item in page.context["evidence"]] == [("she", 1)]
    assert len(page.context["mentions"]) == 2


def test_paging_filters_and_search_reach_everyone_once(client_as, archivist, monkeypatch):
    monkeypatch.setattr(worklist, "PEOPLE_PER_PAGE", 2)
    names = [
        "Mrs John Orde",
        "Mrs Vane",
        "Mrs Vane",
        "Miss Pim",
        "Mr Pim",
        "Mrs Pim",
        "Peter Wilson",
    ]
    make_fonds(children=[f"Letter from {name}" for name in names])
    other = make_fonds("Other", ["Letter from Peter Wilson"])
    run_jobs()
    client = client_as(archivist)

    def listed(after="", **asked):
        context = client.get(reverse("people:index"), {**asked, "after": after}).context
        rest = listed(context["next_after"], **asked) if context["next_after"] else []
        return [entry.person.name for entry in context["entries"]] + rest

    assert listed() == list(dict.fromkeys(names))
    assert listed(fonds=other.pk) == ["Peter Wilson"]
    monkeypatch.setattr(worklist, "MANY_MENTIONS", 1)
    assert listed(fonds=other.pk) == ["Peter Wilson"]
    research(person_named("Mrs John Orde"), archivist, "Zoë Orde")
    assert listed(naming=1) == []
    assert listed(outcome="named") == listed(q="zoe ord") == ["Mrs John Orde"]
    flag = Flag.objects.filter(kind="husbands-name").first()
    link = client.get(reverse("people:of_flag", args=[flag.pk]))
    assert link.url == person_named("Mrs John Orde").get_absolute_url()


def everything_seen_by(client):
    pages = [client.get(reverse("people:index"), {"outcome": o}) for o in ("open", "named")]
    pages.append(client.get(reverse("people:index"), {"q": "orde"}))
    for person in Person.objects.all():
        for name in ("people:person", "people:give_name"):
            pages.append(client.get(reverse(name, args=[person.pk]), follow=True))
    return " ".join(page.text for page in pages)


def test_a_name_only_in_a_restricted_version_is_for_managers(client_as, archivist, manager):
    make_fonds(children=["Letter from Samuel Orde", "Letter from Peter Orde", "Diary of Jane Orde"])
    run_jobs()
    jane = research(person_named("Jane Orde"), archivist, "Jane Orde", note="Formerly Samuel")
    editing.merge(jane.pk, [person_named("Samuel Orde").pk], archivist)
    earlier = reword("Letter from Samuel Orde", "Letter from Jane Orde", archivist)
    restrict(earlier, manager=manager)
    seen = everything_seen_by(client_as(archivist))
    assert "Samuel" not in seen
    assert "Peter Orde" in seen
    assert "Samuel Orde" in everything_seen_by(client_as(manager))
    lift_restriction(earlier, manager=manager)
    assert "Samuel Orde" in everything_seen_by(client_as(archivist))


def test_a_restricted_name_vanishes_before_any_job_has_run(client_as, archivist, manager):
    make_fonds(children=["Letter from Samuel Orde", "Letter from Peter Orde"])
    run_jobs()
    field = field_with("Letter from Samuel Orde")
    earlier = field.current
    revise(field, "Letter from Jane Orde", author=manager, reason="Asked", based_on=earlier.pk)
    restrict(earlier, manager=manager)
    assert "Samuel" not in everything_seen_by(client_as(archivist))


def test_a_researched_name_that_was_taken_out_and_restricted_vanishes(
    client_as, archivist, manager
):
    make_fonds(children=["Letter from Mrs Orde"])
    run_jobs()
    research(person_named("Mrs Orde"), archivist, "Thomasina Orde")
    reword("Letter from Mrs Orde", "Letter from Mrs Orde [Thomasina Orde]", archivist)
    named = reword("Letter from Mrs Orde [Thomasina Orde]", "Letter from Mrs Orde", archivist)
    assert "Thomasina" in everything_seen_by(client_as(archivist))
    restrict(named, manager=manager)
    assert "Thomasina" not in everything_seen_by(client_as(archivist))
