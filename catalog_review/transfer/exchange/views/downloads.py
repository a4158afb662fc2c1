import shutil
import tempfile
import zipfile
from pathlib import Path, PurePath

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from catalog_review.catalog.models import Source
from catalog_review.core.accounts.access import SignedInRequest, check_role, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.files.downloads import attachment, sheet_download, spare_file
from catalog_review.core.formats import spreadsheet
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.visibility import visible_comments
from catalog_review.transfer.exchange.exporting import atom, sheets
from catalog_review.transfer.exchange.exporting.downloads import NOTHING_CHANGED, remember_download
from catalog_review.transfer.exchange.exporting.sources import (
    export_source,
    export_sources,
    exportable_sources,
    free_name,
)

# Never text/xml, which a browser could be led to render.
OPAQUE = "application/octet-stream"
READ_ME = "Read me first.txt"
MOST_NOTICES = 10


@requires(Role.ARCHIVIST)
def source(request: SignedInRequest, source_id: int) -> HttpResponseBase:
    found = get_object_or_404(Source, pk=source_id)
    if not exportable_sources().filter(pk=found.pk).exists():
        # Its text may have been restricted since.
        check_role(request.user, Role.MANAGER)
    with tempfile.TemporaryDirectory() as folder:
        exported = export_source(found, Path(folder), set())
        if not exported.path:
            raise Refused(" ".join(exported.messages))
        for message in exported.messages[:MOST_NOTICES]:
            messages.warning(request, f"{found.name}: {message}")
        if more := exported.messages[MOST_NOTICES:]:
            rest = f"{len(more):,} more like these are in “{READ_ME}” when you download everything."
            messages.warning(request, f"{found.name}: {rest}")
        remember_download(exported.path)
        file = spare_file()
        with exported.path.open("rb") as written:
            shutil.copyfileobj(written, file)
    return attachment(file, exported.path.name, OPAQUE)


@requires(Role.ARCHIVIST)
def everything(request: SignedInRequest) -> HttpResponseBase:
    """With `changed`, only the files that differ from those that were imported."""
    file, notes, changed_only = spare_file(), [], "changed" in request.GET
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for found, exported in export_sources(Path(folder), changed_only):
            prefix = "" if exported.path or exported.is_unchanged else "NOT EXPORTED. "
            notes += [f"{found.name}: {prefix}{message}" for message in exported.messages]
            if exported.path:
                remember_download(exported.path)
                archive.write(exported.path, exported.path.name)
                exported.path.unlink()
        if notes:
            archive.writestr(READ_ME, "\n".join(notes))
        is_empty = not archive.namelist()
    if changed_only and is_empty:
        file.close()
        messages.info(request, NOTHING_CHANGED)
        return redirect("exchange:index")
    name = "changed-files.zip" if changed_only else "catalogue.zip"
    return attachment(file, name, "application/zip")


@requires(Role.ARCHIVIST)
def atom_update(request: SignedInRequest, source_id: int) -> HttpResponseBase:
    found = get_object_or_404(Source, pk=source_id, format__in=atom.FORMATS)
    file = spare_file()
    file.write(atom.update_for(found, atom.answer_in(request.GET)).csv())
    name = free_name(f"{PurePath(found.name).stem}-atom-update.csv", set())
    return attachment(file, name, spreadsheet.CONTENT_TYPES["csv"])


@requires(Role.ARCHIVIST)
def changes(request: SignedInRequest) -> HttpResponseBase:
    source_id = request.GET.get("source", "")
    found = get_object_or_404(Source, pk=source_id[:18]) if source_id.isdecimal() else None
    return sheet_download(request, "change-log", sheets.change_log(found))


@requires(Role.VOLUNTEER)
def flags(request: SignedInRequest) -> HttpResponseBase:
    """Takes the queue's filters, and like the queue gives open flags unless told otherwise."""
    chosen = QueueFilter(request.user, request.GET).flags()
    return sheet_download(
        request, "flags", sheets.flag_list(chosen, visible_comments(request.user))
    )
