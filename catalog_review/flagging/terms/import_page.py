"""Import a list in two steps: choose the file, then check how it is read."""

import base64
import tempfile
import zlib
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog_review.core.accounts.access import SignedInRequest, rate_limited, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.terms import importing
from catalog_review.flagging.terms.files.columns import Use, column_names
from catalog_review.flagging.terms.files.languages import LANGUAGES
from catalog_review.flagging.terms.files.layout import Layout, Mapping
from catalog_review.flagging.terms.files.reading import MOST_BYTES, open_list, read_terms
from catalog_review.flagging.terms.models import LONGEST_CATEGORY
from catalog_review.flagging.terms.namesakes import lists_sharing

TERMS_SHOWN = 25
_CELLS_SHOWN = 3


class FileForm(forms.Form):
    file = forms.FileField(
        help_text=f"CSV, XLSX, plain text or SKOS, up to {MOST_BYTES // 1024**2} MB."
    )


class MappingForm(forms.Form):
    name = forms.CharField(
        label="Name of the list",
        help_text="An existing list is added to.",
        max_length=LONGEST_CATEGORY,
    )
    language = forms.ChoiceField(
        choices=[("", "As the file says, or all"), *LANGUAGES], required=False
    )
    category = forms.CharField(
        label="Category for terms that have none",
        help_text="Leave it empty to use the list's name.",
        max_length=LONGEST_CATEGORY,
        required=False,
    )
    has_headings = forms.BooleanField(label="The first row is headings", required=False)
    as_written = forms.BooleanField(
        label="Brackets, slashes and commas are part of the terms", required=False
    )

    def __init__(self, layout: Layout, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.columns = [f"column_{at}" for at in range(len(layout.guess.uses))]
        for name in self.columns:
            self.fields[name] = forms.ChoiceField(choices=Use)

    @classmethod
    def guessed(cls, layout: Layout, name: str) -> "MappingForm":
        guess = layout.guess
        uses = {f"column_{at}": use for at, use in enumerate(guess.uses)}
        ticks = {"has_headings": guess.has_headings, "as_written": guess.as_written}
        return cls(layout, {"name": name, **ticks, **uses})

    @property
    def mapping(self) -> Mapping:
        values = self.cleaned_data
        uses = tuple(Use(values.get(name, Use.NOTHING)) for name in self.columns)
        return Mapping(uses, values["has_headings"], values["as_written"])


@requires(Role.MANAGER)
@rate_limited(per_minute=30)
def import_list(request: SignedInRequest) -> HttpResponse:
    form = FileForm(request.POST or None, request.FILES or None, label_suffix="")
    try:
        if packed := request.POST.get("packed"):
            layout = _opened(_unpacked(packed))
            return _preview_or_add(request, packed, layout, MappingForm(layout, request.POST))
        if form.is_valid():
            upload = form.cleaned_data["file"]
            content = upload.read(MOST_BYTES + 1)
            layout, name = _opened(content), Path(upload.name).stem[:LONGEST_CATEGORY]
            return _preview_or_add(
                request, _packed(content), layout, MappingForm.guessed(layout, name)
            )
    except (Refused, FormatError) as refusal:
        form.errors["file"] = form.error_class([str(refusal)], field_id="id_file")
    return render(request, "terms/import.html", {"form": form})


def _preview_or_add(
    request: SignedInRequest, packed: str, layout: Layout, form: MappingForm
) -> HttpResponse:
    context: dict[str, Any] = {"form": form, "packed": packed, "layout": layout}
    if form.is_valid():
        values = form.cleaned_data
        context["shown"] = digest(repr(values))
        name = values["name"]
        try:
            read = read_terms(layout, form.mapping, values["category"] or name, values["language"])
            # Choices that were changed after the preview get a preview of their own.
            if request.POST.get("add") == context["shown"]:
                additions = importing.import_file(name, read, request.user)
                messages.success(request, importing.outcome(additions, read))
                return redirect(additions[0].term_list if len(additions) == 1 else "terms:index")
            additions = importing.planned(name, read)
            terms = read.all_terms
            context |= {
                "additions": additions,
                "new_count": sum(len(one.new) for one in additions),
                "terms": terms[:: max(len(terms) // TERMS_SHOWN, 1)][:TERMS_SHOWN],
                "term_count": len(terms),
                "expanded": list(read.expanded.items())[:200],
                "expanded_count": len(read.expanded),
                "cautions": importing.cautions(additions, read),
                "shared": lists_sharing([(one.term_list, one.new) for one in additions]),
            }
        except (Refused, FormatError) as refusal:
            context["refusal"] = refusal
    context["columns"] = _columns(layout, form)
    context["is_guess"] = form.mapping == layout.guess
    return render(request, "terms/import_preview.html", context)


def _columns(layout: Layout, form: MappingForm) -> list[dict[str, Any]]:
    names, rows = column_names(layout.headings(form.mapping)), layout.entries(form.mapping)[:500]
    return [
        {
            "field": form[field],
            "name": names[at].strip("“”"),
            "cells": [*dict.fromkeys(filter(None, (row.cells[at].strip() for row in rows)))][
                :_CELLS_SHOWN
            ],
        }
        for at, field in enumerate(form.columns)
    ]


def _opened(content: bytes) -> Layout:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "terms")
        path.write_bytes(content)
        return open_list(path)


def _packed(content: bytes) -> str:
    """The preview carries the file, so that one which is never added leaves nothing behind."""
    packed = base64.urlsafe_b64encode(zlib.compress(content)).decode()
    if len(packed) > 0.95 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        raise Refused("This workbook is too large to preview. Save the list as CSV UTF-8.")
    return packed


def _unpacked(packed: str) -> bytes:
    try:
        return zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed), MOST_BYTES + 1)
    except (ValueError, zlib.error) as error:
        raise Refused("The file did not arrive whole. Choose it again.") from error
