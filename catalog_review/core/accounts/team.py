"""Invitations, password resets and role changes, by one-time links instead of email."""

import hashlib
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from axes.utils import reset as lift_lockout
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from catalog_review.core.accounts.models import AccountLink, Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused

LINK_LIFETIME = timedelta(days=7)
Purpose = AccountLink.Purpose
# Higher layers add these. Each frees the work of someone who can no longer review, and says what.
HANDOVERS: list[Callable[[User], list[str]]] = []


def first_account_link() -> str:
    return _issue(Purpose.FIRST_ACCOUNT, role=Role.MANAGER)


def invitation_link(name: str, role: int) -> str:
    return _issue(Purpose.INVITATION, name=name, role=role)


@transaction.atomic
def password_reset_link(user: User) -> str:
    AccountLink.objects.filter(user=user).delete()
    return _issue(Purpose.PASSWORD_RESET, user=user)


def live_links() -> QuerySet[AccountLink]:
    links = AccountLink.objects.filter(expires_at__gt=timezone.now()).exclude(user__is_active=False)
    return links.exclude(purpose=Purpose.FIRST_ACCOUNT) if User.objects.exists() else links


def find_link(secret: str) -> AccountLink | None:
    return live_links().filter(digest=digest_of(secret)).first()


@transaction.atomic
def use_link(link: AccountLink, password: str, username: str = "", name: str = "") -> User:
    """Spend the link on a new account or a new password."""
    lock("team")
    deleted, _ = live_links().filter(pk=link.pk).delete()
    if not deleted:
        raise Refused("This link has already been used.")
    user = link.user or User(username=username, name=name, role=link.role)
    user.set_password(password)
    user.save()
    lift_lockout(username=user.username)
    return user


@transaction.atomic
def change_access(user: User, role: int, is_active: bool) -> list[str]:
    """Returns what the manager should know of the work that this person leaves."""
    lock("team")
    member = User.objects.filter(pk=user.pk)
    if not is_active:
        member.filter(is_active=True).update(times_closed=F("times_closed") + 1)
        AccountLink.objects.filter(user=user).delete()
    member.update(role=role, is_active=is_active)
    if not User.objects.filter(role=Role.MANAGER, is_active=True).exists():
        raise Refused("The team needs a manager. Make someone else a manager first.")
    if is_active and role >= Role.ARCHIVIST:
        return []
    return [note for hand_over in HANDOVERS for note in hand_over(user)]


def _issue(purpose: str, **details: Any) -> str:
    secret = secrets.token_urlsafe(32)
    expires_at = timezone.now() + LINK_LIFETIME
    AccountLink.objects.create(
        digest=digest_of(secret), purpose=purpose, expires_at=expires_at, **details
    )
    return reverse("accounts:link", args=[secret])


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
