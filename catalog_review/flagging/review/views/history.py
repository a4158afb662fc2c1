from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.catalog.privacy import lift_restriction, restrict
from catalog_review.catalog.visibility import visible_revisions
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.forms import ActForm, DayForm, RestrictionForm
from catalog_review.flagging.review.history import standing_on, versions_of
from catalog_review.flagging.review.rewording import restore
from catalog_review.flagging.review.views.workbench import field_for
from catalog_review.flagging.review.visibility import visible_decisions


@requires(Role.VOLUNTEER)
def versions(request: SignedInRequest, field_id: int) -> HttpResponse:
    field = field_for(request.user, field_id)
    asked = DayForm(request.GET).values
    every = versions_of(request.user, [field])[field.pk]
    readable = {version.sequence: version.revision for version in every if version.revision}
    decisions = visible_decisions(request.user).filter(flag__field=field).order_by("-pk")
    context: dict[str, Any] = {
        "field": field,
        "unit": field.unit,
        "ancestors": field.unit.ancestors(),
        "versions": every[::-1],
        "readable": readable,
        "old": asked["old"] or min(readable),
        "new": asked["new"] or max(readable),
        "on": asked["on"],
        "then": asked["on"] and standing_on(asked["on"], every),
        "decisions": decisions.select_related("author", "colleague", "flag"),
        "present": not (field.withdrawn or field.unit.withdrawn),
        "token": uuid4(),
    }
    if asked["old"] or asked["new"]:
        if not {context["old"], context["new"]} <= set(readable):
            raise Http404
        texts = (readable[context[side]].text for side in ("old", "new"))
        context["comparison"] = word_diff(next(texts), next(texts))
    return render(request, "review/history.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def restore_version(request: SignedInRequest, revision_id: int) -> HttpResponse:
    version = get_object_or_404(visible_revisions(request.user), pk=revision_id)
    form = ActForm(request.POST)
    action = restore(version, form.values["based_on"], form.act(request.user))
    back = reverse("review:history", args=[version.field_id])
    receipts.remember(request, action, back)
    return redirect(back)


@requires(Role.MANAGER)
@require_POST
def restrict_version(request: SignedInRequest, revision_id: int) -> HttpResponse:
    version = get_object_or_404(visible_revisions(request.user), pk=revision_id)
    values = RestrictionForm(request.POST).values
    if values["lift"]:
        lift_restriction(version, manager=request.user)
        messages.success(request, f"Version {version.sequence} is no longer restricted.")
    else:
        restrict(version, manager=request.user, reason=values["note"])
        messages.success(request, f"Only managers can now see version {version.sequence}.")
    return redirect("review:history", version.field_id)
