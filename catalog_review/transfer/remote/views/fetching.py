from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from catalog_review.core.accounts.access import SignedInRequest, rate_limited, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.transfer.remote.fetching import connections
from catalog_review.transfer.remote.forms import ConnectForm, FetchForm
from catalog_review.transfer.remote.models import Connection, Instance, Offer
from catalog_review.transfer.remote.views.archivesspace import SIGN_INS_A_MINUTE


@requires(Role.MANAGER)
@rate_limited(SIGN_INS_A_MINUTE)
@sensitive_post_parameters()
def connect(request: SignedInRequest) -> HttpResponse:
    instance = Instance.current()
    form = ConnectForm(request.POST or None, initial={"url": instance.url if instance else ""})
    if form.is_valid():
        try:
            connections.list_repositories(manager=request.user, **form.cleaned_data)
            return redirect("remote:choose")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "remote/connect.html", {"form": form})


@requires(Role.MANAGER)
def choose(request: SignedInRequest) -> HttpResponse:
    if not (offer := Offer.objects.filter(manager=request.user).last()):
        return redirect("remote:connect")
    if request.method == "POST":
        connections.connect(offer, request.POST.get("repository", ""))
        return redirect("remote:archivesspace")
    known = Connection.objects.filter(instance__url=offer.url).values_list("uri", flat=True)
    context = {"url": offer.url, "repositories": offer.repositories, "connected": set(known)}
    return render(request, "remote/choose.html", context)


@requires(Role.ARCHIVIST)
@rate_limited(SIGN_INS_A_MINUTE)
@sensitive_post_parameters()
def fetch(request: SignedInRequest, connection_id: int) -> HttpResponse:
    connection = get_object_or_404(Connection, pk=connection_id)
    form = FetchForm(request.POST or None)
    if form.is_valid():
        try:
            connections.start_fetch(connection, request.user, **form.cleaned_data)
            return redirect("remote:archivesspace")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "remote/fetch.html", {"form": form, "connection": connection})
