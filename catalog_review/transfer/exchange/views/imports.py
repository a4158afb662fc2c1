"""One import: the question that it asks, what it changed, and undoing it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Restriction, Unit
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.transfer.exchange.importing import answers
from catalog_review.transfer.exchange.importing.forecast import Forecast
from catalog_review.transfer.exchange.importing.pipeline import withdrawn_with_revisions
from catalog_review.transfer.exchange.models import Import, UnitChange

UNITS_PER_PAGE = 100


@requires(Role.ARCHIVIST)
def question(request: SignedInRequest, import_id: int) -> HttpResponse:
    item = get_object_or_404(Import, pk=import_id, upload__isnull=False)
    answer = request.POST.get("answer")
    if item.state != Import.State.ASKING:
        if answer:
            messages.warning(request, f"{item.name} had already been dealt with.")
    elif answer == "discard":
        answers.discard(item)
    elif answer in ("version", "separate"):
        answers.go_ahead(item, request.user, as_version=answer == "version")
    else:
        forecast = Forecast(**item.forecast)
        # Its titles may repeat what has been restricted.
        secret = Restriction.objects.filter(revision__field__unit__fonds__source=item.source)
        shows_titles = request.user.is_manager or not secret.exists()
        units = Unit.objects.order_by("position")
        context = {
            "item": item,
            "forecast": forecast,
            "parts": [
                ("Withdrawn", forecast.withdrawn, units.filter(pk__in=forecast.withdrawn_ids)),
                ("Changed", forecast.changed, units.filter(pk__in=forecast.changed_ids)),
                ("Added", forecast.added, forecast.added_titles if shows_titles else []),
            ],
        }
        return render(request, "exchange/question.html", context)
    return redirect("exchange:progress", item.upload_id)


@requires(Role.ARCHIVIST)
def changes(request: SignedInRequest, import_id: int) -> HttpResponse:
    item = get_object_or_404(Import, pk=import_id, source__isnull=False)
    counts = dict(item.changes.values_list("kind").annotate(Count("pk")))
    tabs = [(kind, counts[kind]) for kind in UnitChange.Kind if kind in counts]
    kind = request.GET.get("kind", "")
    kind = kind if kind in counts else next((kind for kind, _ in tabs), "")
    listed = item.changes.filter(kind=kind).select_related("unit")
    unsent = Q(pk__in=withdrawn_with_revisions(item))
    listed = listed.annotate(has_unsent=unsent).order_by("-has_unsent", "pk")
    page = Paginator(listed, UNITS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"item": item, "tabs": tabs, "kind": kind, "page": page}
    return render(request, "exchange/changes.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def undo(request: SignedInRequest, import_id: int) -> HttpResponse:
    return redirect(answers.undo_import(get_object_or_404(Import, pk=import_id), request.user))
