from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.transfer.exchange import conflicts
from catalog_review.transfer.exchange.models import Conflict

PER_PAGE = 20


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    waiting = conflicts.visible_conflicts(request.user).select_related(
        "found_by", "field__unit__fonds", "field__current__author", "field__imported"
    )
    page = Paginator(waiting.order_by("pk"), PER_PAGE).get_page(request.GET.get("page"))
    rows = [_compared(conflict) for conflict in page]
    for_managers = Conflict.objects.count() - page.paginator.count
    context = {"page": page, "rows": rows, "for_managers": for_managers}
    return render(request, "exchange/conflicts.html", context)


def _compared(conflict: Conflict) -> tuple[Conflict, str, str]:
    """Each side's changes since the last import."""
    base = conflict.field.imported.text if conflict.field.imported else ""
    return conflict, word_diff(base, conflict.field.current.text), word_diff(base, conflict.theirs)


@requires(Role.ARCHIVIST)
@require_POST
def resolve(request: SignedInRequest, conflict_id: int) -> HttpResponse:
    conflict = Conflict.objects.filter(pk=conflict_id).first()
    choice, based_on = request.POST.get("choice"), request.POST.get("based_on", "")
    if not conflict:
        raise Refused("This conflict has been resolved, or a newer import has changed it.")
    texts = {
        "theirs": None,
        "ours": conflict.field.current.text,
        "both": request.POST.get("text", ""),
    }
    if choice not in texts or not based_on.isdecimal():
        raise Refused("Choose which wording to keep.")
    conflicts.resolve(conflict, texts[choice], user=request.user, based_on=int(based_on))
    messages.success(request, "The conflict is resolved. The history keeps every wording.")
    return redirect("exchange:conflicts")
