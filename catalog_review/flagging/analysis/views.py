from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.flagging.analysis.classification import retry_failures


@requires(Role.ARCHIVIST)
@require_POST
def retry(request: SignedInRequest) -> HttpResponse:
    if count := retry_failures():
        messages.success(request, f"Descriptions that will be classified again: {count:,}.")
    else:
        messages.info(request, "There is nothing left to try again.")
    return redirect("jobs:index")
