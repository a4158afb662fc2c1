from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from catalog_review.core.accounts.access import SignedInRequest, rate_limited, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.jobs.run import TryLater
from catalog_review.flagging.guidelines.checking import check_draft
from catalog_review.flagging.guidelines.forms import DraftForm

# The page waits for a pause of a quarter of a second, so no typist reaches this.
CHECKS_PER_MINUTE = 300
SAMPLE = (
    "Letters from Mrs Josiah Carrow to the chairman of the harbour trust, about the manpower "
    "needed for the new pier. Includes a photograph of Dr Edwin Thrale and his wife."
)


@requires(Role.VOLUNTEER)
@never_cache
@rate_limited(CHECKS_PER_MINUTE)
def checker(request: SignedInRequest) -> HttpResponse:
    sample = {"text": SAMPLE, "element": "scope"} if "sample" in request.GET else None
    form = DraftForm(request.POST or sample, label_suffix="")
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            # An empty draft is checked too: the page sends one early, to have the model loaded.
            check = check_draft(**form.cleaned_data)
        except TryLater:
            form.add_error("text", "The tool is being upgraded. Try again in a few minutes.")
        else:
            context["check"] = check if form.cleaned_data["text"] else None
    template = "_check.html" if "X-Results-Only" in request.headers else "checker.html"
    return render(request, f"guidelines/{template}", context)
