from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.jobs.models import UNFINISHED
from catalog_review.transfer.remote.fetching import connections
from catalog_review.transfer.remote.forms import ConnectForm, FetchForm
from catalog_review.transfer.remote.models import Connection, Instance, Offer
from catalog_review.transfer.remote.views.signing_in import submitted, takes_password


@requires(Role.MANAGER)
@takes_password
def connect(request: SignedInRequest) -> HttpResponse:
    instance = Instance.current()
    form = ConnectForm(request.POST or None, initial={"url": instance.url if instance else ""})
    if submitted(form, connections.list_repositories, request.user):
        return redirect("remote:choose")
    return render(request, "remote/connect.html", {"form": form})


@requires(Role.MANAGER)
def choose(request: SignedInRequest) -> HttpResponse:
    if not (offer := Offer.objects.filter(manager=request.user).last()):
        # A second click finds that the first has used the session.
        if Connection.objects.filter(job__state__in=UNFINISHED).exists():
            return redirect("remote:archivesspace")
        messages.info(request, "Sign in to ArchivesSpace again to choose a repository.")
        return redirect("remote:connect")
    if request.method == "POST":
        connections.connect(offer, request.POST.get("repository", ""))
        return redirect("remote:archivesspace")
    known = Connection.objects.filter(instance__url=offer.url).values_list("uri", flat=True)
    context = {"url": offer.url, "repositories": offer.repositories, "connected": set(known)}
    return render(request, "remote/choose.html", context)


@requires(Role.ARCHIVIST)
@takes_password
def fetch(request: SignedInRequest, connection_id: int) -> HttpResponse:
    connection = get_object_or_404(Connection, pk=connection_id)
    form = FetchForm(request.POST or None)
    if submitted(form, connections.start_fetch, connection, request.user):
        return redirect("remote:archivesspace")
    return render(request, "remote/fetch.html", {"form": form, "connection": connection})
