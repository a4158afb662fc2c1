"""Read-only API endpoints."""

from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Query, Router

from catalog_review.catalog import visibility
from catalog_review.catalog.models import Unit
from catalog_review.core.accounts.access import SignedInRequest, check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.active_model import active_classifier
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.learning.corpus_files import field_named
from catalog_review.flagging.people.suggestions import outdated_suggestions
from catalog_review.flagging.projects.scope import visible_projects
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.history import versions_of
from catalog_review.flagging.review.visibility import visible_decisions
from catalog_review.flagging.terms.predictions import with_term_hits
from catalog_review.operations.api import schemas
from catalog_review.operations.api.schemas import MOST_CHARACTERS, Id, Page, Paging
from classifiers.contract import Description

router = Router(tags=["Reading"])


@router.post("/classify", response=list[schemas.PredictionOut])
def classify_text(request: SignedInRequest, body: schemas.ClassifyIn) -> Any:
    """Codes, spans and term hits for up to 1,000 texts. Nothing is stored."""
    if sum(len(one.text) for one in body.descriptions) > MOST_CHARACTERS:
        raise Refused(f"One call classifies at most {MOST_CHARACTERS:,} characters.")
    texts = [
        Description(one.text, field_named(one.field), one.language) for one in body.descriptions
    ]
    return with_term_hits(active_classifier(), texts)


@router.get("/fonds", response=Page[schemas.FondsOut])
def list_fonds(request: SignedInRequest, paging: Query[Paging]) -> Any:
    """Every fonds that you may see."""
    return _page(visibility.visible_fonds(request.user), paging)


@router.get("/projects", response=Page[schemas.ProjectOut])
def list_projects(request: SignedInRequest, paging: Query[Paging]) -> Any:
    """Every project that you may see."""
    fonds = visibility.visible_fonds(request.user).only("pk").order_by("pk")
    members = Prefetch("fonds", fonds, to_attr="visible_fonds")
    return _page(visible_projects(request.user).prefetch_related(members), paging)


@router.get("/units", response=Page[schemas.UnitOut])
def list_units(
    request: SignedInRequest,
    paging: Query[Paging],
    fonds: Id | None = None,
    parent: Id | None = None,
) -> Any:
    """Units with their current text, in one fonds or directly below one unit if you ask."""
    asked = {"fonds": fonds, "parent": parent}
    filters = {name: value for name, value in asked.items() if value is not None}
    return _page(_units(request.user).filter(**filters), paging)


@router.get("/units/{int:unit_id}", response=schemas.UnitOut)
def read_unit(request: SignedInRequest, unit_id: int) -> Any:
    """One unit with its current text."""
    return get_object_or_404(_units(request.user), pk=unit_id)


@router.get("/fields/{int:field_id}/history", response=list[schemas.RevisionOut])
def read_history(request: SignedInRequest, field_id: int) -> Any:
    """Every version of a field that you may see, oldest first."""
    field = get_object_or_404(visibility.visible_fields(request.user), pk=field_id)
    return [version for version in versions_of(request.user, [field])[field.pk] if version.revision]


@router.get("/flags", response=Page[schemas.FlagOut])
def list_flags(request: SignedInRequest, filters: Query[schemas.FlagFilters]) -> Any:
    """Flags, filtered as in the queue, in the order of their ids."""
    page = _page(QueueFilter(request.user, filters.dict(exclude_none=True)).flags(), filters)
    offered = [flag.pk for flag in page["items"] if flag.suggestion]
    outdated = outdated_suggestions(Flag.objects.filter(pk__in=offered))
    for flag in page["items"]:
        if flag.pk in outdated:
            flag.suggestion = ""
    return page


@router.get("/flags/{int:flag_id}/decisions", response=list[schemas.DecisionOut])
def read_decisions(request: SignedInRequest, flag_id: int) -> Any:
    """A flag's decisions, oldest first. For archivists and managers."""
    check_role(request.user, Role.ARCHIVIST)
    flag = get_object_or_404(visible_flags(request.user), pk=flag_id)
    return visible_decisions(request.user).filter(flag=flag).select_related("author").order_by("pk")


def _units(user: User) -> QuerySet[Unit]:
    fields = visibility.visible_fields(user).filter(withdrawn=False).select_related("current")
    return visibility.visible_units(user).prefetch_related(
        Prefetch("fields", fields.order_by("pk"), to_attr="visible_fields")
    )


def _page(rows: QuerySet, paging: Paging) -> dict[str, Any]:
    found = list(rows.filter(pk__gt=paging.after).order_by("pk")[: paging.limit + 1])
    items = found[: paging.limit]
    return {"items": items, "next": items[-1].pk if len(found) > len(items) else None}
