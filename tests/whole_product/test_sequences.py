"""After each of many random steps: nobody reads what they should not, and no work has gone.

SEQUENCES=200 tries more of them.
"""

import os

import pytest
from django.urls import reverse

from catalog_review.catalog.models import Field, Revision, Source, Unit
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.analysis import classification
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.models import Proposal
from catalog_review.operations.api.tokens import issue_token
from tests.factories import make_user
from tests.whole_product.crawling import crawl
from tests.whole_product.sequences import FickleClassifier, Team, words_in

STEPS = 40
LISTS = [
    "/api/v1/units",
    "/api/v1/flags?status=all",
    "/exchange/flags/?status=all",
    "/review/?status=all",
    "/review/proposals/?answered=1",
    "/search/?q=letter",
]
STAFF_LISTS = ["/exchange/conflicts/", "/exchange/changes/", "/people/"]


def read(client, address):
    response = client.get(address)
    assert response.status_code in (200, 404), address
    return response.getvalue().decode()


def assert_hidden(words, text, where):
    assert not [word for word in words if word.lower() in text.lower()], where


def check_privacy(team, steps):
    model, chosen = team.model, team.any_of(Field.objects.order_by("pk"))
    fields = Field.objects.filter(current__sequence__gt=1).values_list("pk", flat=True)
    addresses = [
        *LISTS,
        *(f"/api/v1/fields/{pk}/history" for pk in fields),
        reverse("review:field", args=[chosen.pk]),
        reverse("review:history", args=[chosen.pk]),
        reverse("catalog:unit", args=[chosen.unit_id]) + "?on=2999-01-01",
    ]
    for role in (Role.VOLUNTEER, Role.ARCHIVIST):
        client, hidden = team.clients[role], model.hidden_from(role)
        for address in (addresses + STAFF_LISTS * (role > Role.VOLUNTEER)) if hidden else ():
            assert_hidden(hidden, read(client, address), (role.label, address, steps))
        if word := team.any_of(sorted(hidden)):
            assert "/units/" not in read(client, f"/search/?q={word}"), (role.label, word, steps)


def check_what_is_public_can_be_read(team, steps):
    listed = read(team.clients[Role.VOLUNTEER], "/api/v1/units")
    for found in team.fields().filter(conflict=None):
        if team.model.is_public(found.unit.reference_code):
            assert found.current.text in listed, steps


def check_work(team, steps):
    model = team.model
    columns = ("field__unit__reference_code", "field__element", "text")
    assert set(model.revisions) <= set(Revision.objects.values_list(*columns)), steps
    codes = list(Unit.objects.values_list("reference_code", flat=True))
    assert len(codes) == len(set(codes)), steps
    current = {(f.unit.reference_code, f.element): f.current.text for f in team.fields()}
    for place, text in model.standing.items():
        assert current.get(place, text) == text, (place, steps)
    for flag in Flag.objects.filter(pk__in=model.verdicts).select_related("field__current", "unit"):
        assert flag.status == model.verdicts[flag.pk], steps
        is_there = places_of(flag.matched, flag.field.current.text)
        if flag.pending and is_there and not (flag.field.withdrawn or flag.unit.withdrawn):
            assert flag.current, steps
    assert model.proposals.items() <= dict(Proposal.objects.values_list("pk", "text")).items()


def check_export(team, steps):
    download = reverse("exchange:download", args=[Source.objects.get().pk])
    text = read(team.clients[Role.ARCHIVIST], download)
    live = team.fields()
    assert all(found.current.text in text for found in live.filter(conflict=None)), steps
    # Restricted text with no wording of ours in its place is the source's own to give.
    places = {(found.unit.reference_code, found.element) for found in live}
    replaced = {word for word in team.model.restricted if team.model.homes[word] in places}
    in_source = Field.objects.filter(withdrawn=True, occurrence__isnull=False)
    replaced -= {word for found in in_source for word in words_in(found.current.text)}
    assert_hidden(replaced, text, ("export", steps))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 1))))
def test_random_steps_leak_nothing_and_lose_nothing(db, client_as, monkeypatch, seed):
    clients = {}
    for role in Role:
        clients[role] = client_as(user := make_user(role))
        clients[role].defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user, 'A test')}"
    classifier = FickleClassifier()
    monkeypatch.setattr(classification, "active_classifier", lambda: classifier)
    team, steps = Team(seed, clients, classifier), []
    for _ in range(STEPS):
        steps.append(team.step())
        for check in (check_privacy, check_what_is_public_can_be_read, check_work, check_export):
            check(team, steps)
    for role in (Role.VOLUNTEER, Role.ARCHIVIST):
        for page in crawl(clients[role], visits=1):
            if not page.view.startswith("exchange:download"):
                assert_hidden(team.model.hidden_from(role), page.text, (role.label, page.address))
