"""Addresses as people type them, and sessions that must not outlive their use."""

from dataclasses import replace

import pytest
from django.urls import reverse
from django.utils import timezone

from catalog_review.core.errors import Refused
from catalog_review.transfer.remote.archivesspace import transfers
from catalog_review.transfer.remote.archivesspace.client import find_api
from catalog_review.transfer.remote.fetching import connections
from catalog_review.transfer.remote.forms import InstanceForm
from catalog_review.transfer.remote.models import Offer

from .aspace_server import PASSWORD
from .loopback import Response

pytestmark = pytest.mark.one_database


def mount(aspace, prefix):
    """Put the API under a path, and staff pages everywhere else."""

    def route(request):
        if not request.path.startswith(f"{prefix}/"):
            return Response("<html>Please sign in</html>")
        return aspace.answer(replace(request, path=request.path.removeprefix(prefix)))

    aspace.intercept = route


def test_the_api_is_found_from_the_address_of_a_staff_page(aspace):
    for api, typed in [
        ("", "/"),
        ("/api", "/api/repositories/2?page=1"),
        ("/api", "/staff/resources/7#tree::resource_7"),
        ("/staff/api", ""),
        ("/archives/staff/api", "/archives/staff/agents/agent_person/5/edit"),
    ]:
        mount(aspace, api)
        assert find_api(aspace.url + typed) == aspace.url + api


def test_an_address_without_a_scheme_is_a_secure_one(aspace):
    form = InstanceForm({"url": f" {aspace.url.removeprefix('http://')}/api "})
    assert form.is_valid()
    assert form.cleaned_data["url"] == f"{aspace.url.replace('http', 'https')}/api"
    with pytest.raises(Refused, match="begin the address with http://"):
        find_api(form.cleaned_data["url"])


def test_no_password_goes_to_anything_but_the_api(aspace, manager):
    secure = {"Location": aspace.url.replace("http", "https")}
    for response, message in [
        (Response("<html>Please sign in</html>"), "staff or public pages"),
        (Response("<html>Forbidden</html>", 403), "does not let this computer in"),
        (Response("", 301, secure), "wants https://"),
    ]:
        aspace.intercept = lambda _, response=response: response
        with pytest.raises(Refused, match=message):
            connections.list_repositories(manager, aspace.url, "ann", PASSWORD)
    assert {request.method for request in aspace.requests} == {"GET"}


def test_a_second_click_on_a_repository_leads_to_its_fetch(aspace, manager, client_as):
    connections.list_repositories(manager, aspace.url, "ann", PASSWORD)
    client, choice = client_as(manager), {"repository": "/repositories/2"}
    led_to = {client.post(reverse("remote:choose"), choice).url for _ in range(2)}
    assert led_to == {reverse("remote:archivesspace")}


def test_a_session_that_no_choice_follows_is_ended(aspace, manager):
    connections.list_repositories(manager, aspace.url, "ann", PASSWORD)
    connections.end_unused_offers()
    assert len(aspace.sessions) == 1
    Offer.objects.update(made_at=timezone.now() - connections.TIME_TO_CHOOSE)
    connections.end_unused_offers()
    assert (aspace.sessions, Offer.objects.count()) == (set(), 0)


def test_a_sending_that_cannot_start_leaves_no_session_open(aspace, fonds, change, archivist):
    change("spinster", "weaver")
    transfer = transfers.start_preview(fonds, archivist, "ann", PASSWORD)
    with pytest.raises(Refused, match="Wait until"):
        transfers.start_sending(transfer, archivist, "ann", PASSWORD)
    assert len(aspace.sessions) == 1
