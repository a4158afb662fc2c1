from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds, Revision
from catalog_review.catalog.visibility import visible_revisions
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.transfer.remote.archivesspace import transfers
from catalog_review.transfer.remote.archivesspace.pending import (
    changes_by_fonds,
    doubts_by_fonds,
    is_current,
)
from catalog_review.transfer.remote.forms import InstanceForm, SignInForm
from catalog_review.transfer.remote.models import Instance, Transfer, TransferItem, TransferOutcome
from catalog_review.transfer.remote.views.signing_in import submitted, takes_password

PAGE_SIZE = 50
TO_SEND = (TransferOutcome.READY, TransferOutcome.REFUSED)


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    instance = Instance.current()
    waiting = _waiting(instance) if instance else []
    of_fonds = Transfer.objects.filter(fonds=OuterRef("fonds"))
    log = Transfer.objects.select_related("fonds", "job", "sent_by").annotate(
        sent=Count("entries", Q(entries__outcome=TransferOutcome.SENT)),
        refused=Count("entries", Q(entries__outcome=TransferOutcome.REFUSED)),
        total=Count("entries"),
        latest=Subquery(of_fonds.order_by("-pk").values("pk")[:1]),
    )
    page = Paginator(log.order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    connections = (
        list(instance.connections.select_related("job").order_by("name")) if instance else []
    )
    context = {"instance": instance, "waiting": waiting, "page": page, "connections": connections}
    is_fetching = any(one.job and one.job.unfinished for one in connections)
    return render(request, "remote/archivesspace.html", context | {"is_fetching": is_fetching})


@requires(Role.MANAGER)
def address(request: SignedInRequest) -> HttpResponse:
    instance = Instance.current()
    form = InstanceForm(request.POST or None, initial={"url": instance.url if instance else ""})
    if form.is_valid():
        transfers.set_address(form.cleaned_data["url"], request.user)
        return redirect("remote:archivesspace")
    return render(request, "remote/address.html", {"form": form})


@requires(Role.ARCHIVIST)
@takes_password
def preview(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = get_object_or_404(Fonds, pk=fonds_id)
    form = SignInForm(request.POST or None)
    if started := submitted(form, transfers.start_preview, fonds, request.user):
        return redirect(started)
    context = {"form": form, "fonds": fonds, "instance": Instance.current()}
    return render(request, "remote/sign_in.html", context)


@requires(Role.ARCHIVIST)
@takes_password
def send(request: SignedInRequest, transfer_id: int) -> HttpResponse:
    previewed = get_object_or_404(Transfer, pk=transfer_id)
    form = SignInForm(request.POST or None)
    if submitted(form, transfers.start_sending, previewed, request.user):
        return redirect(previewed)
    context = {"form": form, "fonds": previewed.fonds, "instance": previewed.instance}
    ready = _entries(previewed).filter(state__in=TO_SEND).count()
    shared = previewed.entries.filter(outcome__in=TO_SEND).exclude(uri__startswith="/repositories/")
    context |= {"transfer": previewed, "ready": ready}
    context["shared"] = shared.values("uri").distinct().count()
    return render(request, "remote/sign_in.html", context)


@requires(Role.ARCHIVIST)
def transfer(request: SignedInRequest, transfer_id: int) -> HttpResponse:
    shown = get_object_or_404(Transfer, pk=transfer_id)
    entries = _entries(shown)
    counts = Counter(entries.values_list("state", flat=True))
    if (outcome := request.GET.get("outcome")) in TransferOutcome.values:
        entries = entries.filter(state=outcome)
    readable = visible_revisions(request.user)
    # A processing note, or ArchivesSpace's wording, may repeat any field of the unit.
    withheld = Revision.objects.filter(
        ~Exists(readable.filter(pk=OuterRef("pk"))), field__unit=OuterRef("revision__field__unit")
    )
    entries = entries.select_related("revision__field__unit", "replaces", "done_by").annotate(
        is_withheld=Exists(withheld), is_readable=Exists(readable.filter(pk=OuterRef("revision")))
    )
    is_in_use = shown.instance == Instance.current()
    context = {
        "transfer": shown,
        "changes": changes_by_fonds(shown.instance)[shown.fonds_id] if is_in_use else None,
        "outcome": outcome,
        "outcomes": [(o.value, o.label, counts[o]) for o in TransferOutcome if o in counts],
        "ready": sum(counts[outcome] for outcome in TO_SEND),
        "is_in_use": is_in_use,
        "page": Paginator(entries.order_by("pk"), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "remote/transfer.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def done(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(TransferItem, pk=entry_id)
    if "leave_out" in request.POST:
        transfers.leave_out(entry, request.user)
    else:
        transfers.mark_done(entry, request.user, "done" in request.POST)
    query = f"?{request.GET.urlencode()}" if request.GET else ""
    return redirect(f"{entry.transfer.get_absolute_url()}{query}#entry-{entry.pk}")


def _waiting(instance: Instance) -> list[tuple[Fonds, int, int]]:
    changes, doubts = changes_by_fonds(instance), doubts_by_fonds(instance)
    listed = sorted(Fonds.objects.in_bulk(changes + doubts).values(), key=str)
    return [(fonds, changes[fonds.pk], doubts[fonds.pk]) for fonds in listed]


def _entries(shown: Transfer) -> QuerySet[Any]:
    """Each has a `state`: its outcome, unless what it was waiting to do is no longer wanted."""
    is_waiting = Q(outcome__in=(*TO_SEND, TransferOutcome.BY_HAND))
    outdated = When(
        is_waiting & ~is_current(shown.instance), then=Value(TransferOutcome.OUTDATED.value)
    )
    return shown.entries.annotate(state=Case(outdated, default=F("outcome")))
