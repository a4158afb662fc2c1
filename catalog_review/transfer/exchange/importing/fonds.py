"""Which fonds a top unit belongs to, and the fonds' own figures."""

from collections.abc import Iterable
from pathlib import PurePath

from django.db.models import Count, Q, QuerySet

from catalog_review.catalog.indexing import public_title
from catalog_review.catalog.models import Fonds, Source, Unit
from catalog_review.catalog.visibility import public_units
from catalog_review.core.formats.archivesspace.records import FETCHED
from catalog_review.core.formats.records import AUTHORITY_RECORD, UnitRecord
from catalog_review.core.formats.tables.layout import ASPACE_BULK, ASPACE_UPDATE, BOX_LIST
from catalog_review.flagging.reading.models import ImportedTitle
from catalog_review.transfer.exchange.importing.markings import note_markings_of_whole

_WHOLE_LEVELS = {"fonds", "collection", "recordgrp", "recordgroup"}


def is_whole_fonds(top: UnitRecord, format: str, has_children: bool, tops: int) -> bool:
    """False for one of the loose items or series that a list holds side by side."""
    if format == FETCHED:
        return "collection" not in top.extra
    if format == "ead" or top.level.lower() in _WHOLE_LEVELS:
        return True
    if top.level == AUTHORITY_RECORD:
        return tops == 1 and "collection" not in top.extra
    if format in (ASPACE_BULK, ASPACE_UPDATE) or top.extra.keys() & {"collection", "is_heading"}:
        return False
    return has_children and (format != BOX_LIST or tops == 1)


def fonds_of_whole(source: Source, top: UnitRecord, unit_id: int) -> Fonds:
    """`unit_id` is 0 for a new unit. The caller links the fonds to the unit once that is stored."""
    title = public_title(top.fields) or top.extra.get("finding_aid_title") or top.reference_code
    known = unit_id and Fonds.objects.select_for_update(no_key=True).filter(unit=unit_id).first()
    fonds = known or Fonds(
        title=title or list_title(source.name),
        reference_code=top.reference_code,
        hidden=top.internal or top.draft,
    )
    note_markings_of_whole(fonds, top)
    fonds.source = source
    fonds.save()
    return fonds


def link_only_list(source: Source, unit_id: int) -> None:
    """A flat list that is now read as one tree stays the same fonds."""
    own = Unit.objects.filter(pk=unit_id).values("fonds")
    Fonds.objects.filter(pk__in=own, source=source, unit=None).update(unit=unit_id)


def fonds_of_list(source: Source, title: str) -> Fonds:
    found = _lists_called(source, title).first()
    # Hidden until it is known to hold something public.
    return found or Fonds.objects.create(source=source, title=title, hidden=True)


def retitle_list(source: Source, title: str) -> None:
    """A list stays the same fonds when the file's name or the title above its header changes."""
    if _lists_called(source, title).exists():
        return
    tops = Unit.objects.filter(fonds__source=source, fonds__unit=None, parent=None)
    unnamed = tops.exclude(extra__has_any_keys=["collection", "finding_aid_id"])
    lists = Fonds.objects.filter(pk__in=list(unnamed.values_list("fonds", flat=True)[:1]))
    ImportedTitle.objects.filter(fonds__in=lists.filter(is_renamed=True)).update(title=title)
    lists.filter(is_renamed=False).update(title=title)


def _lists_called(source: Source, title: str) -> QuerySet[Fonds]:
    called = Q(is_renamed=False, title=title) | Q(imported_title__title=title)
    return Fonds.objects.filter(called, source=source, unit=None)


def list_title(file_name: str) -> str:
    return PurePath(file_name).stem


def recount(fonds_ids: Iterable[int]) -> None:
    """Bring the figures into line after units have moved or gone."""
    counts = {
        row["fonds"]: row
        for row in Unit.objects.filter(fonds__in=fonds_ids)
        .values("fonds")
        .annotate(live=Count("pk", Q(withdrawn=False)), public=Count("pk", public_units()))
    }
    for fonds in Fonds.objects.filter(pk__in=fonds_ids).select_related("unit"):
        found = counts.get(fonds.pk, {"live": 0, "public": 0})
        changes = {"unit_count": found["live"], "withdrawn": not found["live"]}
        if fonds.unit and fonds.unit.fonds_id != fonds.pk:
            changes["unit"] = None
        elif not fonds.unit:
            changes["hidden"] = not found["public"]
        Fonds.objects.filter(pk=fonds.pk).update(**changes)
