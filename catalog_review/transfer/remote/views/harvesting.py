from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.transfer.remote.forms import RepositoryForm
from catalog_review.transfer.remote.harvesting import repositories
from catalog_review.transfer.remote.models import Repository


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    known = list(Repository.objects.select_related("job", "upload").order_by("name", "pk"))
    is_busy = any(repository.job and repository.job.unfinished for repository in known)
    return render(request, "remote/harvests.html", {"repositories": known, "is_busy": is_busy})


@requires(Role.MANAGER)
def edit(request: SignedInRequest, repository_id: int | None = None) -> HttpResponse:
    repository = get_object_or_404(Repository, pk=repository_id) if repository_id else None
    form = RepositoryForm(request.POST or None, instance=repository)
    if form.is_valid():
        repositories.save_repository(form.instance, request.user)
        return redirect("remote:index")
    return render(request, "remote/repository.html", {"form": form, "repository": repository})


@requires(Role.ARCHIVIST)
@require_POST
def start(request: SignedInRequest, repository_id: int) -> HttpResponse:
    repository = get_object_or_404(Repository, pk=repository_id)
    repositories.start_harvest(repository, request.user, "everything" in request.POST)
    return redirect("remote:index")


@requires(Role.MANAGER)
@require_POST
def remove(request: SignedInRequest, repository_id: int) -> HttpResponse:
    repositories.remove_repository(get_object_or_404(Repository, pk=repository_id), request.user)
    messages.success(request, "The address has been removed. What was harvested stays.")
    return redirect("remote:index")
