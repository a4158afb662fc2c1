from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from catalog_review.core.accounts import team
from catalog_review.core.accounts.models import AccountLink, Role, User
from catalog_review.flagging.review.models import Assignment
from catalog_review.flagging.review.teamwork import assign
from catalog_review.operations.api.models import Token
from catalog_review.operations.api.tokens import issue_token
from tests.factories import PASSWORD, make_fonds

pytestmark = pytest.mark.django_db

NEW = {"name": "Fictional Person", "username": "Fic", "password": PASSWORD, "again": PASSWORD}


def sign_in(username, password=PASSWORD):
    return Client().post(reverse("accounts:login"), {"username": username, "password": password})


def test_the_first_link_makes_one_manager_and_spends_every_such_link(client):
    first, spare = team.first_account_link(), team.first_account_link()

    assert client.post(first, NEW).status_code == 302

    assert User.objects.get().role == Role.MANAGER
    assert [Client().get(link).status_code for link in (first, spare)] == [410, 410]
    assert sign_in("FIC").status_code == 302


def test_a_weak_password_does_not_spend_the_link(client):
    link = team.first_account_link()
    response = client.post(link, {**NEW, "password": "password", "again": "password"})
    assert "too common" in response.text
    assert client.get(link).status_code == 200


def test_an_invitation_gives_its_role_until_it_expires(client_as, manager):
    def invite():
        asked = {"name": "Fictional Person", "role": Role.ARCHIVIST}
        return client_as(manager).post(reverse("accounts:team"), asked).context["url"]

    Client().post(invite(), {**NEW, "role": Role.MANAGER})
    assert User.objects.get(username="fic").role == Role.ARCHIVIST

    late = invite()
    AccountLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Client().get(late).status_code == 410


def test_guessing_is_throttled_and_a_reset_lets_the_owner_back_in(client_as, manager, archivist):
    old_session = client_as(archivist)
    for spelling in ("archivist", "Archivist", "ARCHIVIST", " archivist", "archivisT"):
        sign_in(spelling, "a guess")
    assert sign_in("archivist").status_code == 429

    link = client_as(manager).post(reverse("accounts:reset", args=[archivist.pk])).context["url"]
    Client().post(link, {"password": "a new phrase 7", "again": "a new phrase 7"})

    assert sign_in("archivist", "a new phrase 7").status_code == 302
    assert old_session.get("/").status_code == 302


def test_the_last_manager_cannot_step_down(client_as, manager):
    address = reverse("accounts:access", args=[manager.pk])
    response = client_as(manager).post(address, {"role": Role.VOLUNTEER, "is_active": "on"})

    assert "needs a manager" in response.text
    assert User.objects.get().is_manager


def test_a_closed_account_is_signed_out(client_as, manager, archivist):
    session = client_as(archivist)
    client_as(manager).post(reverse("accounts:access", args=[archivist.pk]), {"role": 2})
    assert session.get("/").status_code == 302


def test_a_username_is_measured_as_it_will_be_stored(client):
    response = client.post(team.first_account_link(), {**NEW, "username": "ß" * 100})
    assert "at most 150 characters" in response.text


def test_reopening_an_account_brings_back_no_session_token_or_link(client_as, manager, archivist):
    session, link = client_as(archivist), team.password_reset_link(archivist)
    token = {"Authorization": f"Bearer {issue_token(archivist, 'A script')}"}
    team.change_access(archivist, Role.MANAGER, is_active=True)
    assert session.get("/").status_code == Client().get("/api/v1/fonds", headers=token).status_code
    for is_active in (False, True):
        team.change_access(archivist, Role.ARCHIVIST, is_active)
    assert session.get("/").status_code == 302
    assert Client().get("/api/v1/fonds", headers=token).status_code == 401
    assert Client().get(link).status_code == 410
    assert sign_in("archivist").status_code == 302


def test_reloading_makes_no_second_link_or_token(client_as, manager, archivist):
    client = client_as(manager)
    for address, form, made in (
        (reverse("accounts:team"), {"name": "Fictional Person", "role": 1}, AccountLink.objects),
        (reverse("accounts:reset", args=[archivist.pk]), {}, AccountLink.objects),
        (reverse("api:tokens"), {"name": "A script"}, Token.objects),
    ):
        client.post(address, {**form, "csrfmiddlewaretoken": "first page"})
        digests = set(made.values_list("digest"))
        again = client.post(address, {**form, "csrfmiddlewaretoken": "first page"}, follow=True)
        assert "No second one" in again.text and set(made.values_list("digest")) == digests
        client.post(address, {**form, "csrfmiddlewaretoken": "second page"})
        assert set(made.values_list("digest")) != digests


@pytest.mark.parametrize(
    "page", ["", "https://elsewhere.example/review/", "http://testserver/jobs/"]
)
def test_signing_in_after_a_form_never_leads_to_the_form_s_own_address(archivist, page):
    client = Client()
    login = client.post(reverse("review:undo"), headers={"Referer": page})["Location"]
    landed = client.post(login, {"username": "archivist", "password": PASSWORD}, follow=True)
    assert landed.redirect_chain == [("/jobs/" if "testserver" in page else "/", 302)]


def test_only_the_right_password_learns_that_an_account_is_closed(archivist, manager):
    team.change_access(archivist, Role.ARCHIVIST, is_active=False)

    assert "has been closed" in sign_in(archivist.username.upper()).text
    for _ in range(5):
        assert "closed" not in sign_in(archivist.username, "a guess").text
    # Once locked out, guessing must tell nothing.
    assert "closed" not in sign_in(archivist.username).text


@pytest.mark.parametrize(
    ("access", "keeps"),
    [
        ({"role": Role.ARCHIVIST}, False),
        ({"role": Role.VOLUNTEER, "is_active": "on"}, False),
        ({"role": Role.MANAGER, "is_active": "on"}, True),
    ],
)
def test_someone_who_can_no_longer_review_gives_up_their_fonds(
    client_as, archivist, manager, access, keeps
):
    assign(make_fonds(), archivist, by=manager)

    address = reverse("accounts:access", args=[archivist.pk])
    page = client_as(manager).post(address, access, follow=True)

    assert Assignment.objects.exists() == keeps
    assert ("Their 1 collection is now unassigned." in page.text) != keeps
