from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from catalog_review.catalog.models import Source, Unit
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.operations.removal.removing import may_remove, remove_source, work_at_risk


@requires(Role.ARCHIVIST)
def remove(request: SignedInRequest, source_id: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=source_id)
    if "remove" in request.POST:
        remove_source(source, request.user)
        messages.success(request, f"{source.name} is being removed for good.")
        return redirect("exchange:index")
    units = Unit.objects.filter(fonds__source=source)
    context = {
        "source": source,
        "units": units.count(),
        "work": work_at_risk(units),
        "allowed": may_remove(source, request.user),
    }
    return render(request, "exchange/remove.html", context)
