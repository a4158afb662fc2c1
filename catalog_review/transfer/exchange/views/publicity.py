"""Saying what is public: of a fonds, of a file, or of all the files of an upload."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Audience, Fonds, Source
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import Job, Lane, State
from catalog_review.core.jobs.runner import run_next
from catalog_review.transfer.exchange.importing.outcome import sources_of
from catalog_review.transfer.exchange.models import Upload
from catalog_review.transfer.exchange.publicity import set_audience, set_markings


@requires(Role.ARCHIVIST)
@require_POST
def of_fonds(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = get_object_or_404(Fonds, pk=fonds_id)
    _change(request, Source.objects.filter(pk=fonds.source_id), Fonds.objects.filter(pk=fonds.pk))
    return redirect(fonds)


@requires(Role.ARCHIVIST)
@require_POST
def of_source(request: SignedInRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id)
    _change(request, Source.objects.filter(pk=source.pk), source.fonds.all())
    return redirect("exchange:source", source.pk)


@requires(Role.ARCHIVIST)
@require_POST
def of_upload(request: SignedInRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=upload_id)
    sources = sources_of(upload)
    _change(request, sources, Fonds.objects.filter(source__in=sources))
    return redirect(upload)


def _change(request: SignedInRequest, sources: QuerySet[Source], fonds: QuerySet[Fonds]) -> None:
    sent = request.POST
    listed = sent.getlist("listed") if "show_all" in sent else []
    if markings := listed or sent.getlist("show") or sent.getlist("hide"):
        job = set_markings(sources, set(markings), "hide" not in sent, request.user)
    elif (audience := sent.get("audience")) in (Audience.PUBLIC, Audience.STAFF):
        job = set_audience(fonds, Audience(audience), request.user)
    else:
        raise Refused("Choose whether this is public.")
    if not job:
        messages.info(request, "It was already so, and nothing has changed.")
        return
    # A small file is read now, so that the next page shows the result.
    run_next(Job.objects.filter(pk=job.pk, lane=Lane.INTERACTIVE))
    job.refresh_from_db()
    if job.state == State.DONE or sent.get("audience") == Audience.STAFF:
        messages.success(request, "Saved. This changes what volunteers see, not your catalogue.")
    else:
        messages.info(request, "Saved. It takes effect once the files have been read again.")
