"""Who may open which view. A view that declares nothing is for managers alone."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from catalog_review.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])


class SignedInRequest(HttpRequest):
    """The type of a request that has passed `requires`."""

    user: User


def requires(role: Role | None) -> Callable[[View], View]:
    """Open a view to this role and those above it."""

    def declare(view: View) -> View:
        view.minimum_role = role  # type: ignore[attr-defined]
        return view

    return declare


def public(view: View) -> View:
    """Open a view to people who have not signed in."""
    return requires(None)(view)


def minimum_role(view: Callable[..., Any]) -> Role | None:
    return getattr(view, "minimum_role", Role.MANAGER)


def check_role(user: User, role: Role) -> None:
    """For functions that pages and the API share."""
    if user.role < role:
        raise PermissionDenied(f"This needs the role of {role.label.lower()}.")


class AccessMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *_: Any
    ) -> HttpResponse | None:
        role = minimum_role(view)
        if role is None:
            return None
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        check_role(request.user, role)
        return None


def over_rate(key: str, per_minute: int) -> bool:
    """Count one request, and say whether it is one too many for this minute."""
    counter = f"rate:{key}:{int(time.time() // 60)}"
    cache.add(counter, 0, timeout=120)
    return cache.incr(counter) > per_minute


def rate_limited(per_minute: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Limit each person's POST requests to a view."""

    def limit(view: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(view)
        def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            who = request.user.pk or request.META["REMOTE_ADDR"]
            key = f"{view.__module__}.{view.__name__}:{who}"
            if request.method == "POST" and over_rate(key, per_minute):
                response = render(request, "429.html", {"per_minute": per_minute}, status=429)
                response["Retry-After"] = "60"
                return response
            return view(request, *args, **kwargs)

        return limited

    return limit
