from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from catalog_review.accounts.access import SignedInRequest, rate_limited, requires
from catalog_review.accounts.models import Role
from catalog_review.catalog.models import Fonds, Restriction
from catalog_review.errors import Refused
from catalog_review.remote.archivesspace import transfers
from catalog_review.remote.archivesspace.pending import pending_fields
from catalog_review.remote.forms import InstanceForm, SignInForm
from catalog_review.remote.models import Instance, Outcome, Transfer

PAGE_SIZE = 50
SIGN_INS_A_MINUTE = 20


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    instance = Instance.current()
    waiting = (
        pending_fields(instance)
        .values("unit__fonds", "unit__fonds__title", "unit__fonds__reference_code")
        .annotate(count=Count("pk"))
        .order_by("unit__fonds__title")
        if instance
        else ()
    )
    log = Transfer.objects.select_related("fonds", "job", "sent_by").annotate(
        sent=Count("entries", Q(entries__outcome=Outcome.SENT)), total=Count("entries")
    )
    page = Paginator(log.order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"instance": instance, "waiting": waiting, "page": page}
    return render(request, "remote/archivesspace.html", context)


@requires(Role.MANAGER)
def address(request: SignedInRequest) -> HttpResponse:
    instance = Instance.current()
    form = InstanceForm(request.POST or None, initial={"url": instance.url if instance else ""})
    if form.is_valid():
        transfers.set_address(form.cleaned_data["url"], request.user)
        return redirect("remote:archivesspace")
    return render(request, "remote/address.html", {"form": form})


@requires(Role.ARCHIVIST)
@rate_limited(SIGN_INS_A_MINUTE)
@sensitive_post_parameters()
def preview(request: SignedInRequest, fonds_id: int) -> HttpResponse:
    fonds = get_object_or_404(Fonds, pk=fonds_id)
    form = SignInForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(transfers.start_preview(fonds, request.user, **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "fonds": fonds, "instance": Instance.current()}
    return render(request, "remote/sign_in.html", context)


@requires(Role.ARCHIVIST)
@rate_limited(SIGN_INS_A_MINUTE)
@sensitive_post_parameters()
def send(request: SignedInRequest, transfer_id: int) -> HttpResponse:
    previewed = get_object_or_404(Transfer, pk=transfer_id)
    form = SignInForm(request.POST or None)
    if form.is_valid():
        try:
            transfers.start_sending(previewed, request.user, **form.cleaned_data)
            return redirect(previewed)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"form": form, "fonds": previewed.fonds, "instance": previewed.instance}
    ready = previewed.entries.filter(outcome=Outcome.READY).count()
    return render(
        request, "remote/sign_in.html", {**context, "transfer": previewed, "ready": ready}
    )


@requires(Role.ARCHIVIST)
def transfer(request: SignedInRequest, transfer_id: int) -> HttpResponse:
    shown = get_object_or_404(Transfer, pk=transfer_id)
    counts = dict(shown.entries.values_list("outcome").annotate(Count("pk")))
    restricted = Restriction.objects.filter(revision__field__unit=OuterRef("revision__field__unit"))
    entries = shown.entries.select_related("revision__field__unit", "replaces").annotate(
        has_restrictions=Exists(restricted)
    )
    if (outcome := request.GET.get("outcome")) in Outcome.values:
        entries = entries.filter(outcome=outcome)
    context = {
        "transfer": shown,
        "outcome": outcome,
        "outcomes": [(o.value, o.label, counts[o]) for o in Outcome if o in counts],
        "ready": counts.get(Outcome.READY, 0),
        "page": Paginator(entries.order_by("pk"), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "remote/transfer.html", context)
