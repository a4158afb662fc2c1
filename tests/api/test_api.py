from uuid import uuid4

import pytest
from django.test import Client
from django.urls import reverse

from catalog_review.catalog.models import Field
from catalog_review.catalog.privacy import restrict
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.jobs.models import Job
from catalog_review.core.jobs.queue import cancel
from catalog_review.flagging.analysis.models import Flag
from catalog_review.operations.api import tokens
from catalog_review.transfer.exchange.importing.intake import SAMPLE
from tests.factories import field_with, make_fonds, run_jobs
from tests.review.support import MORE_FINDINGS, raise_flags
from tests.worked_archive import INTERNAL_WORD, RESTRICTED_WORD, work_in_archive

TEXT = "Letter from Mrs John Ashby about the harbour."


class Caller:
    def __init__(self, user):
        token = tokens.issue_token(user, "A test")
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def get(self, path, **parameters):
        return self.client.get(f"/api/v1/{path}", parameters)

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json")

    def omissions(self, **filters):
        return self.get("flags", code="Omission", **filters).json()["items"]


@pytest.fixture
def field(db):
    secret = FieldRecord("biography", "Left by Mrs Tom Vane.", internal=True)
    make_fonds(children=[{"title": "Letter", "scope": TEXT, "biography": secret}])
    run_jobs()
    return field_with(TEXT)


def test_every_call_needs_a_token_and_a_session_is_not_enough(client_as, manager):
    client = client_as(manager)
    paths = client.get(reverse("api:openapi")).json()["paths"]
    assert len(paths) >= 10
    for path, methods in paths.items():
        ids = dict.fromkeys(("unit_id", "field_id", "flag_id", "import_id"), 1)
        for method in methods:
            assert client.generic(method, path.format(batch=uuid4(), **ids)).status_code == 401


def test_a_token_made_on_the_page_works_until_revoked(client_as, volunteer):
    page = client_as(volunteer).post(reverse("api:tokens"), {"name": "A script"})
    caller = Client(headers={"Authorization": f"Bearer {page.context['secret']}"})
    assert caller.get("/api/v1/fonds").json() == {"items": [], "next": None}
    assert "/api/v1/fonds" in caller.get(reverse("api:openapi")).json()["paths"]

    client_as(volunteer).post(reverse("api:revoke", args=[page.context["tokens"][0].pk]))
    assert caller.get("/api/v1/fonds").status_code == 401


@pytest.mark.parametrize("change", [{"is_active": False}, {"password": "another"}])
def test_a_closed_account_or_a_new_password_ends_a_token(archivist, change):
    caller = Caller(archivist)
    User.objects.update(**change)
    assert caller.get("fonds").status_code == 401


def test_too_many_calls_are_refused(archivist, monkeypatch):
    monkeypatch.setattr(tokens, "CALLS_PER_MINUTE", 1)
    caller = Caller(archivist)
    assert 429 in {caller.get("fonds").status_code for _ in range(3)}


def test_classifying(volunteer):
    asked = [{"text": TEXT}, {"text": "Lettre de la mairie", "language": "fre"}]
    english, french = Caller(volunteer).post("classify", descriptions=asked).json()

    omitted = {TEXT[s["start"] : s["end"]] for s in english["spans"] if s["code"] == "Omission"}
    assert omitted == {"Mrs John Ashby"}
    assert (french["assessed"], french["codes"]) == (False, [])


def test_importing_and_paging(archivist):
    caller = Caller(archivist)
    with SAMPLE.open("rb") as file:
        started = caller.client.post("/api/v1/imports", {"files": [file]})
    assert (started.status_code, started.json()["stage"]) == (202, "importing")
    run_jobs()
    report = caller.get(f"imports/{started.json()['id']}").json()

    ids, after = set(), 0
    while after is not None:
        page = caller.get("units", after=after, limit=25).json()
        ids, after = ids | {unit["id"] for unit in page["items"]}, page["next"]
    assert (report["stage"], report["problems"]) == ("finished", [])
    assert report["created"] == len(ids) > 50


def test_an_import_that_stopped_short_says_so(archivist):
    caller = Caller(archivist)
    with SAMPLE.open("rb") as file:
        started = caller.client.post("/api/v1/imports", {"files": [file]}).json()
    cancel(Job.objects.get())
    assert "cancelled" in caller.get(f"imports/{started['id']}").json()["problems"][0]


def test_deciding_is_safe_to_repeat_and_can_be_undone(field, archivist):
    caller = Caller(archivist)
    flag, batch = caller.omissions()[0]["id"], str(uuid4())

    for _ in range(2):
        done = caller.post("decisions", flags=[flag], verdict="dismissed", batch=batch)
        assert done.status_code == 201
    assert caller.post("decisions", flags=[flag], verdict="confirmed").status_code == 409
    caller.post(f"actions/{batch}/undo")

    verdicts = [decision["verdict"] for decision in caller.get(f"flags/{flag}/decisions").json()]
    assert verdicts == ["dismissed", "open"]


def test_revising_and_the_restrictions_on_history(field, archivist, manager):
    caller, path = Caller(archivist), f"fields/{field.pk}/revisions"
    change = {"reason": "Her name is known", "based_on": field.current_id}

    assert caller.post(path, text="Letter from Edith Ashby.", **change).status_code == 201
    late = caller.post(path, text="A letter.", **change)
    assert (late.status_code, late.json()["current"]["text"]) == (409, "Letter from Edith Ashby.")
    assert [flag["matched"] for flag in caller.omissions(status="revised")] == ["Mrs John Ashby"]

    restrict(field.current, manager=manager)
    history = f"fields/{field.pk}/history"
    assert [version["sequence"] for version in caller.get(history).json()] == [2]
    assert [version["sequence"] for version in Caller(manager).get(history).json()] == [1, 2]
    assert "John" not in caller.get("flags", status="all").text


def test_a_volunteer_reads_only_public_text_and_changes_nothing(field, volunteer, archivist):
    caller = Caller(volunteer)
    for path in ("units", f"units/{field.unit_id}", "flags"):
        assert "Vane" in Caller(archivist).get(path).text
        assert "Ashby" in caller.get(path).text and "Vane" not in caller.get(path).text

    with SAMPLE.open("rb") as file:
        refused = [
            caller.client.post("/api/v1/imports", {"files": [file]}),
            caller.post("decisions", flags=[caller.omissions()[0]["id"]], verdict="dismissed"),
            caller.post(f"fields/{field.pk}/revisions", text="A", reason="B", based_on=1),
            caller.post(f"actions/{uuid4()}/undo"),
        ]
    assert [response.status_code for response in refused] == [403] * 4


@pytest.mark.parametrize("text", ["null \0 byte", "half a pair \ud800", " "])
def test_text_that_cannot_be_stored_is_refused(field, archivist, text):
    caller = Caller(archivist)
    path, flag = f"fields/{field.pk}/revisions", caller.omissions()[0]["id"]
    answers = [
        caller.post(path, text=text, reason="Why", based_on=field.current_id),
        caller.post(path, text="New", reason=text, based_on=field.current_id),
        caller.post("decisions", flags=[flag], verdict="kept", note=text),
        caller.post("decisions", flags=[flag], verdict="referred", colleague=text),
    ]
    assert {answer.status_code for answer in answers} <= {400, 422}
    for asked in ({"text": f"Mrs John {text} Vane and his wife"}, {"text": TEXT, "field": text}):
        assert caller.post("classify", descriptions=[asked]).status_code in (200, 422)


def test_no_call_gives_words_that_the_pages_hide(db):
    team = work_in_archive()
    paths = ["fonds", "units", "flags?status=all"]
    paths += [f"fields/{field.pk}/history" for field in Field.objects.all()]
    paths += [f"flags/{flag.pk}/decisions" for flag in Flag.objects.all()]

    def words_shown_to(role):
        client = Caller(team[role]).client
        text = "".join(client.get(f"/api/v1/{path}").text for path in paths)
        return [word for word in (INTERNAL_WORD, RESTRICTED_WORD) if word in text]

    assert words_shown_to(Role.VOLUNTEER) == []
    assert words_shown_to(Role.ARCHIVIST) == [INTERNAL_WORD]
    assert words_shown_to(Role.MANAGER) == [INTERNAL_WORD, RESTRICTED_WORD]


def test_a_batch_that_is_used_for_something_else_is_not_acknowledged(field, archivist, manager):
    caller, path = Caller(archivist), f"fields/{field.pk}/revisions"
    first, second = (flag["id"] for flag in caller.omissions())
    decision = {"flags": [first], "verdict": "dismissed", "batch": str(uuid4())}
    revision = {"text": "New ", "reason": "Why", "based_on": field.current_id, "batch": uuid4()}
    for _ in range(2):
        assert caller.post("decisions", **decision).status_code == 201
        assert caller.post(path, **revision).status_code == 201

    others = [{"flags": [second]}, {"flags": [first, second]}, {"verdict": "confirmed"}]
    answers = [
        *(caller.post("decisions", **decision | other) for other in others),
        Caller(manager).post("decisions", **decision),
        caller.post(path, **revision | {"text": "Newer"}),
        caller.post(path, **revision | {"batch": decision["batch"]}),
    ]
    assert [answer.status_code for answer in answers] == [409] * 6


def test_every_failure_is_json(archivist):
    caller = Caller(archivist)
    answers = [caller.get("nowhere"), caller.get("decisions"), caller.get("flags", code="\0")]
    assert [answer.status_code for answer in answers] == [404, 405, 400]
    assert all(answer.json()["detail"] for answer in answers)


def test_flags_and_spans_have_priorities_and_low_flags_are_listed_by_default(volunteer):
    make_fonds(children=["He was knighted", "Mrs Tom Ashby"])
    raise_flags(MORE_FINDINGS)
    caller = Caller(volunteer)

    def priorities(**filters):
        return [flag["priority"] for flag in caller.get("flags", **filters).json()["items"]]

    assert priorities() == ["low", "high"]
    assert (priorities(priority="queued"), priorities(priority="low")) == (["high"], ["low"])
    [found] = caller.post("classify", descriptions=[{"text": TEXT}]).json()
    assert {span["priority"] for span in found["spans"] if span["code"] == "Omission"} == {"high"}
