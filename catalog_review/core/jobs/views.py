from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.jobs import queue
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.core.jobs.progress import backlogs, failures, with_outcomes
from catalog_review.core.jobs.worker import idle_lanes

SHOWN = 50


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    jobs = Job.objects.select_related("created_by").defer("payload", "cursor").order_by("-id")
    context = {
        "failed": failures(),
        "active": with_outcomes(jobs.filter(state__in=UNFINISHED, routine=False).reverse()[:SHOWN]),
        "ended": with_outcomes(jobs.filter(routine=False).exclude(state__in=UNFINISHED)[:SHOWN]),
        "backlogs": backlogs(),
        "no_worker": bool(idle_lanes()),
    }
    return render(request, "jobs/index.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def retry(request: SignedInRequest, job_id: int) -> HttpResponse:
    if queue.retry(_controlled_job(request, job_id)):
        messages.success(request, "The job will go on from where it stopped.")
    else:
        messages.warning(request, "The job had already been taken up again.")
    return redirect("jobs:index")


@requires(Role.ARCHIVIST)
@require_POST
def cancel(request: SignedInRequest, job_id: int) -> HttpResponse:
    if queue.cancel(_controlled_job(request, job_id)):
        messages.success(request, "The job has been cancelled.")
    else:
        messages.warning(request, "It was too late to cancel the job.")
    return redirect("jobs:index")


def _controlled_job(request: SignedInRequest, job_id: int) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    if not (request.user.is_manager or job.routine or job.created_by == request.user):
        raise PermissionDenied("Only a manager, or the person who started a job, can do this.")
    return job
