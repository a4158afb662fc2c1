"""House policy: what is in force, and a manager's change to it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.jobs.queue import is_under_way
from catalog_review.flagging.analysis.jobs import PRIORITISE
from catalog_review.flagging.analysis.models import Policy
from catalog_review.flagging.analysis.priorities import policies_in_force
from catalog_review.flagging.review.dismissals import dismissal_runs
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.forms import PolicyForm
from catalog_review.flagging.review.policy import change_policy, preview
from catalog_review.flagging.review.teamwork import managers
from classifiers.contract import Priority
from classifiers.kinds import KINDS


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    context = {
        "policies": Policy.objects.select_related("fonds", "set_by").order_by("kind", "pk"),
        "kinds": [
            (kind, [each for each in Priority if any(rule.priority == each for rule in kind.rules)])
            for kind in KINDS.values()
        ],
        "runs": dismissal_runs(policies_in_force()).values(),
        "managers": managers(),
        "applying": is_under_way(PRIORITISE),
    }
    return render(request, "review/policy.html", context)


@requires(Role.MANAGER)
def change(request: SignedInRequest) -> HttpResponse:
    """The address holds the change, which is previewed, and then posted."""
    if request.method == "POST":
        asked = PolicyForm(request.POST).change
        said = "The policy is saved." if asked.treatment else "The policy is taken back."
        if not change_policy(asked, request.user):
            said += " Its flags are being brought into line in the background."
        messages.success(request, said)
        return redirect("review:policy")
    context: dict[str, Any] = {"form": PolicyForm(initial=request.GET.dict())}
    if "treatment" in request.GET:
        asked = PolicyForm(request.GET).change
        fonds = {"fonds": asked.fonds.pk} if asked.fonds else {}
        context |= {
            "change": asked,
            "preview": preview(asked),
            "examples": asked.kind in KINDS and queue_url(kind=asked.kind, priority="all", **fonds),
        }
    return render(request, "review/change_policy.html", context)
