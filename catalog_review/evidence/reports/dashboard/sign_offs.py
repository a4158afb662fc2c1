"""Say how many of a scope's collections are signed off or, of one, who has it."""

from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.models import User
from catalog_review.evidence.reports.fonds_table import Collections, Row, State
from catalog_review.evidence.reports.scopes import Scope


class SignOffs(NamedTuple):
    signed: int
    signed_url: str
    every: int
    every_url: str


def sign_offs(scope: Scope, user: User) -> SignOffs | None:
    if scope.subject:
        return None
    collections = Collections(user, scope.project, scope.topic)
    home, asked = reverse("catalog:home"), scope.narrowing
    return SignOffs(
        collections.matching(state=State.SIGNED_OFF).count(),
        f"{home}?{urlencode(asked | {'state': State.SIGNED_OFF})}",
        collections.all().filter(withdrawn=False).count(),
        f"{home}?{urlencode(asked)}".removesuffix("?"),
    )


def row_of(scope: Scope, user: User) -> Row | None:
    """The fonds' row on the home page."""
    if not isinstance(scope.subject, Fonds):
        return None
    return Collections(user, scope.project, scope.topic).rows([scope.subject.pk])[0]
