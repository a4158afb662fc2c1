import sys

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from catalog_review.core.accounts.access import public
from catalog_review.core.disk import disk_problem
from catalog_review.core.jobs.worker import idle_lanes


@public
def healthz(request: HttpRequest) -> JsonResponse:
    """200 when the database, the broker if there is one, and a worker in each lane all answer."""
    try:
        parts = {"database": True, "worker": not idle_lanes()}
    except Error:
        parts = {"database": False, "worker": False}
    if settings.REDIS_URL:
        from catalog_review.core.jobs.broker import reachable

        parts["broker"] = reachable()
    report = {part: "ok" if healthy else "down" for part, healthy in parts.items()}
    return JsonResponse(report, status=200 if all(parts.values()) else 503)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = "The form was out of date. Go back, copy what you typed, reload, and send it again."
    return render(request, "403.html", {"exception": cause}, status=403)


def fault(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, since its session may be what could not be read."""
    problem = disk_problem(sys.exception())
    return HttpResponse(
        render_to_string("500.html", {"problem": problem}), status=503 if problem else 500
    )
