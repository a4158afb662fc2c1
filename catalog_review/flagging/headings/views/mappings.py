"""The known changes, and importing more."""

import tempfile
from dataclasses import astuple
from pathlib import Path
from uuid import uuid4

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.text.counts import count_of
from catalog_review.flagging.headings.forms import MappingForm
from catalog_review.flagging.headings.known import known_changes
from catalog_review.flagging.headings.mappings import Mapping, import_mapping, read_mapping
from catalog_review.flagging.headings.replacing import Replacement
from catalog_review.flagging.terms.models import LONGEST_CATEGORY, TermList

PAGE_SIZE = 100
# Where a mapping waits between its preview and its import.
_WAITING = "heading_mapping"


@requires(Role.ARCHIVIST)
def known(request: SignedInRequest) -> HttpResponse:
    changes = sorted(known_changes().by_key.items())
    page = Paginator([change for _, change in changes], PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "headings/known.html", {"page": page})


@requires(Role.MANAGER)
def import_file(request: SignedInRequest) -> HttpResponse:
    if "token" in request.POST:
        return _import(request)
    form = MappingForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            return _preview(request, form, _read(form))
        except (Refused, FormatError) as refusal:
            form.add_error("file", str(refusal))
    return render(request, "headings/import.html", {"form": form})


def _read(form: MappingForm) -> Mapping:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mapping")
        path.write_bytes(form.cleaned_data["file"].read())
        return read_mapping(path)


def _preview(request: SignedInRequest, form: MappingForm, mapping: Mapping) -> HttpResponse:
    values = form.cleaned_data
    name = values["name"] or Path(values["file"].name).stem[:LONGEST_CATEGORY]
    rows, token = [astuple(change)[:4] for change in mapping.changes], uuid4().hex
    request.session[_WAITING] = [token, name, values["topic"], rows]
    context = {
        "name": name,
        "token": token,
        "mapping": mapping,
        "changes": mapping.changes[:PAGE_SIZE],
        "exists": TermList.objects.filter(name__iexact=name).exists(),
    }
    return render(request, "headings/import_preview.html", context)


def _import(request: SignedInRequest) -> HttpResponse:
    token, name, topic, rows = request.session.get(_WAITING, (None, "", "", []))
    if token != request.POST["token"]:
        raise Refused("That preview has been imported or replaced. Choose the file again.")
    changes = [Replacement(*row) for row in rows]
    term_list, added = import_mapping(name, changes, topic, request.user)
    del request.session[_WAITING]
    had = f" It had {len(changes) - added:,} already." if added < len(changes) else ""
    messages.success(request, f"Added {count_of(added, 'change')} to “{term_list}”.{had}")
    return redirect("headings:known")
