from django.core.paginator import Paginator
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import render

from catalog_review.catalog.visibility import visible_fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role

FONDS_PER_PAGE = 50


@requires(Role.VOLUNTEER)
def home(request: SignedInRequest) -> HttpResponse:
    fonds = visible_fonds(request.user).order_by("withdrawn", Lower("title"), "pk")
    if name := request.GET.get("name", "").strip()[:200]:
        fonds = fonds.filter(Q(title__icontains=name) | Q(reference_code__icontains=name))
    page = Paginator(fonds.select_related("unit"), FONDS_PER_PAGE).get_page(request.GET.get("page"))
    if not page and not name:
        return render(request, "home/empty.html")
    return render(request, "home/index.html", {"page": page, "name": name})
