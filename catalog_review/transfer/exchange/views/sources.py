from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min, Q, Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds, Source
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.formats.registry import FORMATS
from catalog_review.core.formats.tables.layout import BOX_LIST
from catalog_review.core.jobs.queue import enqueue
from catalog_review.transfer.exchange.exporting import atom
from catalog_review.transfer.exchange.exporting.changes import unsent_fields
from catalog_review.transfer.exchange.exporting.sources import export_preview, exportable_sources
from catalog_review.transfer.exchange.models import (
    AWAITING_A_PERSON,
    Conflict,
    ExportPolicy,
    Import,
    Upload,
)
from catalog_review.transfer.exchange.publicity import publicity_of

SOURCES_PER_PAGE = 50


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    sources = exportable_sources().order_by("-imported_at", "-pk")
    if query := request.GET.get("q", "").strip():
        titled = Fonds.objects.filter(title__icontains=query).values("source")
        sources = sources.filter(Q(name__icontains=query) | Q(pk__in=titled))
    page = Paginator(sources, SOURCES_PER_PAGE).get_page(request.GET.get("page"))
    recent = Upload.objects.select_related("created_by").order_by("-pk")[:5]
    context = {
        "page": page,
        "rows": _described(list(page)),
        "query": query,
        "conflicts": Conflict.objects.count(),
        "unchecked": Import.objects.filter(state__in=AWAITING_A_PERSON).order_by("-pk")[:10],
        "withdrawn": Source.objects.exclude(pk__in=exportable_sources()).order_by("-pk")[:20],
        "recent": [(upload, list(upload.imports.order_by("pk")[:2])) for upload in recent],
        "policy": ExportPolicy.current(),
    }
    return render(request, "exchange/index.html", context)


@requires(Role.ARCHIVIST)
def source(request: SignedInRequest, source_id: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=source_id)
    versions = found.imports.exclude(purpose=Import.Purpose.REREAD)
    context = {
        **_described([found])[0],
        "fonds": found.fonds.filter(withdrawn=False).order_by("pk")[:20],
        "conflicts": Conflict.objects.filter(field__unit__fonds__source=found).count(),
        "history": versions.exclude(state=Import.State.PREVIEW).order_by("-pk")[:20],
        "publicity": publicity_of(Source.objects.filter(pk=found.pk)),
        "publicity_url": reverse("exchange:source_publicity", args=[found.pk]),
        "export_preview": export_preview(found) if exportable_sources().filter(pk=found.pk) else [],
        "fits_atom": found.format in atom.FORMATS,
        "is_box_list": found.format == BOX_LIST,
    }
    return render(request, "exchange/source.html", context)


@requires(Role.ARCHIVIST)
def atom_update(request: SignedInRequest, source_id: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=source_id, format__in=atom.FORMATS)
    update = atom.update_for(found, atom.answer_in(request.GET))
    context = {
        "source": found,
        "update": update,
        "page": Paginator(update.by_hand, SOURCES_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "exchange/atom.html", context)


@requires(Role.MANAGER)
@require_POST
def policy(request: SignedInRequest) -> HttpResponse:
    ExportPolicy(pk=1, keep_earlier_wording="keep_earlier_wording" in request.POST).save()
    messages.success(request, "The choice has been saved. It applies to every export from now on.")
    return redirect("exchange:index")


@requires(Role.MANAGER)
@require_POST
def withdraw(request: SignedInRequest, source_id: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=source_id)
    enqueue("exchange.withdraw", {"source": found.pk}, user=request.user, routine=True, once=True)
    messages.success(request, f"{found.name} is being withdrawn. Import it again to bring it back.")
    return redirect("exchange:index")


def _described(sources: list[Source]) -> list[dict[str, object]]:
    fonds = Fonds.objects.filter(source__in=sources, withdrawn=False).values("source")
    held = {
        row["source"]: row
        for row in fonds.annotate(count=Count("pk"), size=Sum("unit_count"), heading=Min("title"))
    }
    ids = {source.pk for source in sources}
    unsent = Counter(
        source_id
        for source_id in unsent_fields().values_list("unit__fonds__source", flat=True)
        if source_id in ids
    )
    return [
        {
            "source": source,
            "format": FORMATS[source.format].label,
            "held": held.get(source.pk),
            "unsent": unsent[source.pk],
        }
        for source in sources
    ]
