from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from lxml import html

from catalog_review.catalog.models import Fonds
from catalog_review.core.formats.records import FieldRecord
from catalog_review.evidence.reports.figures import figures_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.reading.models import SignOff
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Proposal
from catalog_review.flagging.review.teamwork import assign
from catalog_review.flagging.review.undoing import undo
from catalog_review.flagging.terms.editing import import_terms
from catalog_review.flagging.terms.models import Term
from tests.factories import field_with, make_fonds, run_jobs
from tests.reports.helpers import judge, reword

LETTER, CARD, DEED = "Letter from Mrs John Hale", "Card from Mrs Tom Reed", "Deed of a messuage"


@pytest.fixture
def archive(manager):
    """Fictional. Each title of a woman is a high flag, and each deed a medium one on Law."""
    import_terms("Fictional list", [Term(wording="messuage", category="Law")], manager)
    secret = FieldRecord("scope", "Mrs Basil Quince signed.", internal=True)
    made = {
        "Ash": make_fonds("Ash", [LETTER, DEED, DEED]),
        "Birch": make_fonds(
            "Birch", [CARD, {"title": "Sealed", "scope": secret}, {"title": DEED, "draft": True}]
        ),
        "Cedar": make_fonds("Cedar", ["Ledger"], reference_code="CED 1"),
    }
    run_jobs()
    return made


def home(client, **query):
    response = client.get("/", query)
    assert response.status_code == 200
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def titles(client, **query):
    return " ".join(home(client, **query).xpath("//tbody/tr/th/a/text()"))


def cells(client, title, **query):
    (row,) = home(client, **query).xpath(f"//tbody/tr[th/a='{title}']")
    return [words(cell) for cell in row]


def card(client, name, **query):
    return "".join(map(words, home(client, **query).xpath(f"//*[@id='{name}']")))


def project_of(*fonds, topics=()):
    project = Project.objects.create(name="Phase 1", topics=list(topics))
    project.fonds.set(fonds)
    return project


def test_a_row_follows_decisions_undoing_and_signing_off(archive, archivist, client_as):
    client, ash = client_as(archivist), archive["Ash"]
    fresh = ["1 high", "2 medium", "Law 0 + 2 Gender 1 + 0", "0 of 3 decided", "", "Not started"]
    assert cells(client, "Ash") == ["Ash 4 units", *fresh]
    action = reword(LETTER, "Letter from Ann Hale", archivist)
    run_jobs()
    assert cells(client, "Ash")[4:] == ["1 of 3 decided", "", "In progress"]
    undo(action.batch, author=archivist)
    run_jobs()
    assert cells(client, "Ash")[1:] == fresh

    assign(ash, archivist, by=archivist)
    SignOff.objects.create(fonds=ash, author=archivist, note="Reviewed.")
    assert cells(client, "Ash")[5:] == [str(archivist), "Signed off"]
    SignOff.objects.update(reopened_at=timezone.now())
    assert cells(client, "Ash")[-1] == "Not started"


def test_sorting_and_filtering(archive, archivist, manager, client_as):
    client = client_as(archivist)
    judge(LETTER, "dismissed", archivist)
    assign(archive["Birch"], manager, by=manager)
    assign(archive["Cedar"], archivist, by=manager)
    SignOff.objects.create(fonds=archive["Cedar"], author=archivist, note="Reviewed.")
    project = project_of(archive["Birch"], archive["Cedar"], topics=["Law"])
    expected = {
        "": "Birch Ash Cedar",
        "sort=high": "Cedar Ash Birch",
        "sort=-medium": "Ash Birch Cedar",
        "sort=-title": "Cedar Birch Ash",
        "sort=progress": "Birch Ash Cedar",
        "sort=-progress": "Ash Birch Cedar",
        "sort=owner": "Cedar Birch Ash",
        "sort=-state": "Cedar Ash Birch",
        "name=1+ced": "Cedar",
        "topic=Law": "Ash Birch",
        "owner=me": "Cedar",
        "owner=nobody": "Ash",
        f"owner={manager.pk}": "Birch",
        "state=not-started": "Birch",
        "state=in-progress": "Ash",
        "state=in-progress&topic=Law": "",
        "state=signed-off": "Cedar",
        f"project={project.pk}": "Birch Cedar",
        f"project={project.pk}&topic=Gender": "",
    }
    assert {query: titles(client, **QueryDict(query).dict()) for query in expected} == expected
    assert cells(client, "Birch", project=project.pk)[1:4] == ["0 high", "1 medium", "Law 0 + 1"]
    for query in ("sort=x", "owner=-1", "project=0", "state=x"):
        assert client.get(f"/?{query}").status_code == 400, query


def test_each_figure_opens_a_queue_of_that_many(archive, archivist, volunteer, client_as):
    judge(CARD, "postponed", archivist)
    project = project_of(archive["Birch"], topics=["Gender"])
    for user, query in (archivist, {}), (volunteer, {}), (archivist, {"project": project.pk}):
        links = home(client_as(user), **query).xpath("//tbody//td/a")
        assert len(links) >= 2
        for link in links:
            flags = QueueFilter(user, QueryDict(urlsplit(link.get("href")).query)).flags()
            assert flags.count() == sum(int(w) for w in words(link).split() if w.isdigit())


def test_a_volunteer_is_told_nothing_of_hidden_text(archive, archivist, volunteer, client_as):
    closed = make_fonds("Closed", [{"title": LETTER, "internal": True}], internal=True)
    run_jobs()
    judge("Mrs Basil Quince signed.", "confirmed", archivist)
    client = client_as(volunteer)
    public = ["Birch 3 units", "1 high", "0 medium", "Gender 1 + 0", "0 of 1 decided"]
    assert cells(client, "Birch") == [*public, "", "Not started"]
    assert titles(client) == "Ash Birch Cedar"
    assert (titles(client, topic="Law"), titles(client, state="in-progress")) == ("Ash", "")
    assert [figures_of(None, user).total.in_all for user in (volunteer, archivist)] == [4, 7]
    assert client.get("/", {"project": project_of(closed).pk}).status_code == 400
    assert "Phase 1" not in client.get("/").text

    for text in (CARD, "Mrs Basil Quince signed."):
        Proposal.objects.create(based_on=field_with(text).current, text="x", author=volunteer)
        assert CARD in card(client, "continue") and "Sealed" not in client.get("/").text


def test_the_steps_lead_through_a_collection_to_the_next(archive, archivist, manager, client_as):
    client, ash = client_as(archivist), archive["Ash"]
    assert not card(client, "continue")
    assert "Review Birch It has 2 high and 1 medium flag, and no owner" in card(client, "next-step")
    assign(archive["Birch"], manager, by=manager)
    assert "Review Ash" in card(client, "next-step")
    assert "Review Birch" in card(client_as(manager), "next-step")

    def goes_on_to():
        (link,) = home(client).xpath("//a[.='Continue']/@href")
        return client.get(link, follow=True).text

    judge(LETTER, "postponed", archivist)
    assert f"Ash 3 flags to go. You were at {LETTER}" in card(client, "continue")
    assert "messuage" in goes_on_to() and "its owner is" in card(client, "next-step")
    deeds = Flag.objects.filter(fonds=ash, code="Term: Law").values_list("pk", flat=True)
    decide(list(deeds), "dismissed", Act(archivist))
    assert "Mrs John Hale" in goes_on_to()
    judge(LETTER, "confirmed", archivist)
    assert "Finish it" in card(client, "continue")
    assert not card(client_as(manager), "continue")
    for fonds in Fonds.objects.all():
        SignOff.objects.create(fonds=fonds, author=archivist, note="Reviewed.")
    assert not card(client, "continue") and "Nothing is waiting" in card(client, "next-step")


def test_few_flags_are_not_passed_off_as_few_problems(archivist, client_as):
    client = client_as(archivist)
    make_fonds("Lettres", ["Lettres de la famille"], description_language="fre")
    assert "Still being checked" in cells(client, "Lettres")[0] and not card(client, "next-step")
    run_jobs()
    assert "Mostly not in English" in cells(client, "Lettres")[0]


def test_the_number_of_queries_does_not_grow(archive, archivist, manager, client_as):
    def queries():
        with CaptureQueriesContext(connection) as made:
            home(client)
        return len(made)

    client = client_as(archivist)
    before = queries()
    for number in range(4):
        assign(make_fonds(f"More {number}", [DEED]), manager, by=manager)
    run_jobs()
    assert queries() == before <= 22
