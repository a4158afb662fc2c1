"""Who may read the guide without an account."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

from catalog_review.core.accounts.access import check_role, public
from catalog_review.core.accounts.models import Role, User
from catalog_review.flagging.guidelines.models import Opening, Readership


def current_readership() -> Readership:
    latest = Opening.objects.order_by("pk").last()
    return Readership(latest.readership) if latest else Readership.TEAM


def choose_readership(readership: Readership, *, manager: User) -> None:
    check_role(manager, Role.MANAGER)
    Opening.objects.create(readership=readership, manager=manager)


def may_read(request: HttpRequest, needed: Readership) -> bool:
    return request.user.is_authenticated or current_readership() >= needed


def for_readers(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Open a view to the team, and to everyone while a manager has opened the guide."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not may_read(request, Readership.PAGES):
            return redirect_to_login(request.get_full_path())
        return view(request, **arguments)

    return public(guarded)
