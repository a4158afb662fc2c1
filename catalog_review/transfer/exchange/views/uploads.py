from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds, Source
from catalog_review.core.accounts.access import SignedInRequest, rate_limited, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.formats.tables.layout import BOX_LIST
from catalog_review.core.jobs.models import State
from catalog_review.core.jobs.worker import idle_lanes
from catalog_review.transfer.exchange.forms import NEW_VERSION, MappingForm
from catalog_review.transfer.exchange.importing import answers, intake, outcome, preview
from catalog_review.transfer.exchange.models import Import, Upload
from catalog_review.transfer.exchange.publicity import publicity_of

FILES_PER_PAGE = 100


@requires(Role.ARCHIVIST)
@rate_limited(60)
def upload(request: SignedInRequest) -> HttpResponse:
    replaces = None
    if (source_id := request.GET.get("replaces", "")).isdecimal():
        replaces = get_object_or_404(Source, pk=source_id[:18])
    files = request.FILES.getlist("files")
    if replaces and (len(files) > 1 or any(str(f).lower().endswith(".zip") for f in files)):
        messages.error(request, "A new version is one file, and not a zip.")
    elif files:
        items = [preview.prepare_for_preview(str(file), file, replaces) for file in files]
        address = intake.start_upload(items, request.user).get_absolute_url()
        if request.headers.get("Accept") == "application/json":
            return JsonResponse({"next": address})
        return redirect(address)
    elif request.method == "POST":
        messages.error(request, "Choose at least one file.")
    context = {
        "replaces": replaces,
        "most_bytes": settings.MAX_UPLOAD_BYTES,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "exchange/upload.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def sample(request: SignedInRequest) -> HttpResponse:
    with intake.SAMPLE.open("rb") as file:
        return redirect(intake.import_files([(intake.SAMPLE.name, file)], request.user))


@requires(Role.ARCHIVIST)
def progress(request: SignedInRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=upload_id)
    asking = When(state__in=(Import.State.PREVIEW, Import.State.ASKING), then=0)
    urgent = Case(asking, When(state=Import.State.FAILED, then=1), default=2)
    items = (
        upload.imports.select_related("job").defer("ancestors", "mapping").order_by(urgent, "pk")
    )
    page = Paginator(items, FILES_PER_PAGE).get_page(request.GET.get("page"))
    if page.paginator.count == 1 and page[0].state == Import.State.PREVIEW:
        return redirect("exchange:columns", page[0].pk)
    sources = outcome.sources_of(upload)
    fonds = Fonds.objects.filter(source__in=sources, withdrawn=False)
    context = {
        "upload": upload,
        "page": page,
        "progress": outcome.progress_of(upload),
        "totals": outcome.totals_of(upload),
        "fonds": list(fonds[:2]),
        "publicity": publicity_of(sources),
        "publicity_url": reverse("exchange:upload_publicity", args=[upload.pk]),
        "stopped": outcome.jobs_of(upload)
        .filter(state__in=(State.FAILED, State.CANCELLED))
        .first(),
        "no_worker": bool(idle_lanes()),
    }
    return render(request, "exchange/progress.html", context)


@requires(Role.ARCHIVIST)
def columns(request: SignedInRequest, import_id: int) -> HttpResponse:
    item = get_object_or_404(Import, pk=import_id, upload__isnull=False)
    if item.state != Import.State.PREVIEW:
        return redirect("exchange:progress", item.upload_id)
    if "discard" in request.POST:
        answers.discard(item)
        return redirect("exchange:progress", item.upload_id)
    mapping, version, is_checked = item.mapping or {}, "", False
    if request.method == "POST" and (chosen := MappingForm([], request.POST)).is_valid():
        mapping, version = mapping | chosen.reading(), chosen.cleaned_data["version"]
        form = MappingForm(preview.columns_of(item, mapping), request.POST)
        if is_checked := form.is_valid() and not form.has_new_header:
            mapping |= form.roles()
    shown = preview.preview_of(item, mapping, request.user)
    if "import" in request.POST and not shown.problem:
        if not is_checked:
            messages.info(request, "Check the columns of this header, then import the list.")
        elif version or not shown.resembles:
            preview.confirm(item, mapping, request.user, shown.resembles, version == NEW_VERSION)
            return redirect("exchange:progress", item.upload_id)
        else:
            messages.error(
                request, f"Say first whether this is a new version of {shown.resembles}."
            )
    initial = mapping | {"version": version, "header": shown.header, "shown_header": shown.header}
    form = MappingForm([column for column, _ in shown.columns], None, initial, shown.headers)
    rows = zip(form.column_fields(), (cells[:3] for _, cells in shown.columns), strict=True)
    context = {"item": item, "form": form, "rows": list(rows), "preview": shown}
    return render(request, "exchange/columns.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def remap(request: SignedInRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id, format=BOX_LIST)
    return redirect(preview.offer_columns_again(source, request.user))
