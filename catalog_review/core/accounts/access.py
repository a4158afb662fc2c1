"""Role checks and rate limits for views. A view that declares no role is for managers only."""

import hashlib
import time
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from catalog_review.core.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])
MOST_FORMS_REMEMBERED = 20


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
            return _to_sign_in(request)
        check_role(request.user, role)
        return None


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    """Signing in leads on by GET, so after a form it must lead to the page that had the form."""
    if request.method in ("GET", "HEAD"):
        return redirect_to_login(request.get_full_path())
    page = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(page, request.get_host())
    path = urlsplit(page)._replace(scheme="", netloc="").geturl() if is_ours else "/"
    response = redirect_to_login(path)
    response["Location"] += "&unsaved=1"
    return response


def is_repeat(request: HttpRequest) -> bool:
    """Whether this browser has sent this very form before, as it does on reloading.

    Each page has a CSRF token of its own, so filling in a new page alike is no repeat.
    """
    sent = hashlib.sha256(f"{request.path}?{request.POST.urlencode()}".encode()).hexdigest()
    earlier = request.session.get("forms_sent", [])
    request.session["forms_sent"] = [*earlier[-MOST_FORMS_REMEMBERED:], sent]
    return sent in earlier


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
