"""Every address against every role. An address that is not listed here is for archivists."""

import re
from uuid import uuid4

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from catalog_review.core.accounts.models import Role
from tests.worked_archive import work_in_archive


def names(**by_app):
    return {f"{app}:{name}" for app, listed in by_app.items() for name in listed.split()}


ANYONE = {"healthz", *names(accounts="login link")}
VOLUNTEERS = names(
    accounts="logout password",
    api="reference openapi tokens revoke",
    catalog="home fonds unit branch search search_download fonds_matches",
    exchange="flags",
    guidelines="index whole page checker",
    projects="index",
    review="index next field history propose proposals",
)
MANAGERS = names(
    accounts="team access reset withdraw",
    audits="delete",
    exchange="policy withdraw",
    guidelines="readers",
    headings="import",
    learning="resume roll_back",
    projects="new edit delete",
    remote="add edit remove address connect choose",
    reports="report recount progress_text progress_examples",
    review="restrict change_policy edit_templates",
    terms="import new_list edit_list delete_list add_term edit_term except_in_fonds delete_term"
    " copy_exceptions",
)
VALUES = {"int": "1", "slug": "omission", "str": "x", "uuidstr": str(uuid4())}


def addresses(patterns, start="/", space=""):
    for pattern in patterns:
        route = start + re.sub(r"<(\w+):\w+>", lambda part: VALUES[part[1]], str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from addresses(pattern.url_patterns, route, f"{space}{pattern.namespace}:")
        else:
            yield f"{space}{pattern.name}", route


@pytest.mark.parametrize("role", [None, *Role])
@pytest.mark.one_database
def test_every_address(db, client_as, role):
    team = work_in_archive()
    # The API takes tokens, not sessions, and has its own tests.
    every = [pair for pair in addresses(get_resolver().url_patterns) if "api-v1" not in pair[0]]
    assert {name for name, _ in every} >= ANYONE | VOLUNTEERS | MANAGERS

    wrong = []
    for name, address in every:
        listed = {0: ANYONE, Role.VOLUNTEER: VOLUNTEERS, Role.MANAGER: MANAGERS}
        needed = next((level for level in listed if name in listed[level]), Role.ARCHIVIST)
        for method in ("get", "post"):
            with transaction.atomic():
                response = getattr(client_as(team[role]) if role else Client(), method)(address)
                transaction.set_rollback(True)
            sent_to_sign_in = "/account/login/?next=" in response.get("Location", "")
            refused = sent_to_sign_in or response.status_code == 403
            if refused != ((role or 0) < needed):
                wrong.append((method, name, response.status_code))
    assert wrong == []
