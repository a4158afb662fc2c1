import csv
import io
from urllib.parse import urlencode

from django.urls import reverse

from catalog_review.catalog.models import Fonds
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.review.filters import queue_url
from tests.api.test_api import Caller
from tests.review.support import form_for


def titles(client, **filters):
    rows = client.get(queue_url(**filters)).context["rows"]
    return sorted(row["field"].unit.title for row in rows)


def test_a_topic_and_a_project_narrow_the_queue(project, estates, client_as, archivist):
    client = client_as(archivist)

    assert titles(client, topic="Faith") == ["Ashby tract", "Orr tract"]
    assert titles(client, topic="Gender", fonds=estates[1].pk) == ["Orr ledger", "Orr letters"]
    assert titles(client, project=project.pk) == ["Ashby ledger", "Ashby lists"]
    assert titles(client, project=project.pk, topic="Faith") == []
    assert titles(client, project=project.pk, fonds=estates[1].pk) == []
    assert titles(client, topic="Omission") == titles(client, topic="Unheard of") == []

    Project.objects.update(has_every_fonds=True, topics=["Faith"])
    assert titles(client, project=project.pk) == ["Ashby tract", "Orr tract"]
    Project.objects.update(has_every_fonds=False, topics=[])
    assert len(titles(client, project=project.pk)) == 4


def test_deciding_stays_within_the_project(project, client_as, archivist):
    client, seen = client_as(archivist), []
    page = client.get(reverse("review:next"), {"project": project.pk}, follow=True)

    while flag := "urls" in page.context and page.context["flag"]:
        seen.append((flag.unit.title, flag.matched))
        address = f"{reverse('review:decide', args=[flag.field_id])}?{page.request['QUERY_STRING']}"
        page = client.post(address, form_for(flag, verdict="confirmed"), follow=True)

    assert sorted(seen) == [("Ashby ledger", "slaves"), ("Ashby lists", "slaves")]
    assert page.redirect_chain[-1][0] == queue_url(project=project.pk, end=1)


def test_bulk_pages_and_downloads_keep_to_the_project(project, client_as, archivist):
    client, query = client_as(archivist), urlencode({"project": project.pk})

    together = client.get(f"{reverse('review:together')}?{query}")
    sheet = client.get(f"{reverse('exchange:flags')}?{query}").getvalue().decode("utf-8-sig")

    assert together.context["flag_count"] == 2
    assert [row["matched"] for row in csv.DictReader(io.StringIO(sheet))] == ["slaves"] * 2


def test_volunteers_do_not_see_a_project_of_hidden_fonds(project, client_as, volunteer):
    client = client_as(volunteer)
    assert project.name in client.get(queue_url()).text

    Fonds.objects.filter(pk__in=project.fonds.all()).update(hidden=True)

    assert project.name not in client.get(queue_url()).text
    assert client.get(queue_url(project=project.pk)).status_code == 400


def test_the_api_lists_projects_and_filters_flags(project, estates, archivist):
    caller = Caller(archivist)

    (listed,) = caller.get("projects").json()["items"]
    flags = caller.get("flags", project=listed["id"]).json()["items"]

    assert (listed["fonds_ids"], listed["topics"]) == ([estates[0].pk], ["Slavery"])
    assert [(flag["fonds_id"], flag["topic"]) for flag in flags] == [(estates[0].pk, "Slavery")] * 2
    assert {flag["matched"] for flag in caller.get("flags", topic="Faith").json()["items"]} == {
        "heathen"
    }
