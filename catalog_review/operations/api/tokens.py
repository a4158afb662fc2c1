"""API tokens: issuing, authentication and rate limits."""

import secrets

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja.errors import Throttled
from ninja.security import HttpBearer

from catalog_review.core.accounts.access import over_rate
from catalog_review.core.accounts.models import User
from catalog_review.core.accounts.team import digest_of
from catalog_review.operations.api.models import Token

CALLS_PER_MINUTE = 1200


def issue_token(user: User, name: str) -> str:
    secret = secrets.token_urlsafe(32)
    Token.objects.create(
        user=user, name=name, digest=digest_of(secret), password_digest=digest_of(user.credentials)
    )
    return secret


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user, password_digest=digest_of(user.credentials))


def token_owner(secret: str) -> User | None:
    tokens = Token.objects.filter(user__is_active=True).select_related("user")
    found = tokens.filter(digest=digest_of(secret)).first()
    return (
        found.user if found and found.password_digest == digest_of(found.user.credentials) else None
    )


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if owner := token_owner(token):
            if over_rate(f"api:{owner.pk}", CALLS_PER_MINUTE):
                raise Throttled(wait=60)
            request.user = owner
        return owner
