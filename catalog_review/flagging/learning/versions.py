"""Local models: when one is made, when it takes over, and going back to an earlier one."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.core.jobs.queue import enqueue
from catalog_review.core.jobs.run import Run, TryLater
from catalog_review.flagging.analysis.active_model import activate, shipped_classifier
from catalog_review.flagging.analysis.models import ModelVersion
from catalog_review.flagging.learning.evidence import decisions_recorded, gather
from catalog_review.flagging.learning.models import ModelEvent
from classifiers.models.adaptation.adapter import Adapter
from classifiers.models.adaptation.learning import FEWEST_DECISIONS, learn

LEARN = "learning.learn"
SHORTEST_GAP = timedelta(minutes=15)
# A new model classifies the whole catalogue again. Resting keeps that to a small share of the day.
REST_PER_UNIT = timedelta(minutes=1) / 1000
PAUSED = "Learning is paused because a manager rolled the model back. A manager can resume it."


def active_model() -> ModelVersion:
    return ModelVersion.objects.get(active=True)


def is_paused() -> bool:
    return (
        last := ModelEvent.objects.last()
    ) is not None and last.kind == ModelEvent.Kind.ROLLED_BACK


def request_learning(user: User | None = None) -> None:
    if is_paused():
        raise Refused(PAUSED)
    enqueue(LEARN, user=user, once=True)


def learn_when_due() -> None:
    """Queue learning after enough new decisions, or when a release has brought a new model."""
    busy = Job.objects.filter(state__in=UNFINISHED, kind__in=(LEARN, "analysis.classify"))
    recent = Job.objects.filter(kind=LEARN, created_at__gt=timezone.now() - SHORTEST_GAP)
    if is_paused() or busy.exists() or recent.exists():
        return
    entries = ModelEvent.objects.filter(model__base_version=active_model().base_version)
    rest = REST_PER_UNIT * Fonds.objects.aggregate(units=Sum("unit_count", default=0))["units"]
    if entries.filter(kind=ModelEvent.Kind.TOOK_OVER, made_at__gt=timezone.now() - rest).exists():
        return
    last = entries.last()
    if decisions_recorded() - (last.decisions_seen if last else 0) >= FEWEST_DECISIONS:
        request_learning()


def learn_from_decisions(run: Run) -> None:
    if is_paused():
        return
    current, seen = active_model(), decisions_recorded()
    if current.base_version != shipped_classifier().version:
        raise TryLater("Waiting for a worker that runs the same release as the web server.")
    adapter, comparisons = learn(gather(), Adapter.from_json(current.adapter or {}))
    version = adapter.version(current.base_version) if adapter.lessons else current.base_version
    with run.step():
        lock("model")
        if is_paused() or active_model() != current:
            raise TryLater("The model changed meanwhile.", seconds=0)
        model, _ = ModelVersion.objects.get_or_create(
            version=version,
            defaults={"base_version": current.base_version, "adapter": adapter.as_json()},
        )
        if model != current:
            activate(model)
        ModelEvent.objects.create(
            kind=ModelEvent.Kind.UNCHANGED if model == current else ModelEvent.Kind.TOOK_OVER,
            model=model,
            comparisons={code: asdict(found) for code, found in comparisons.items()},
            decisions_seen=seen,
        )


@transaction.atomic
def roll_back(model: ModelVersion, manager: User) -> None:
    """Put another version in use. Learning pauses, or it would undo this within the hour."""
    check_role(manager, Role.MANAGER)
    lock("model")
    current = active_model()
    if model.base_version != current.base_version:
        raise Refused("That version belongs to an earlier release, so it can no longer run.")
    if model != current:
        activate(model)
        ModelEvent.objects.create(kind=ModelEvent.Kind.ROLLED_BACK, model=model, manager=manager)


@transaction.atomic
def resume(manager: User) -> None:
    check_role(manager, Role.MANAGER)
    lock("model")
    if is_paused():
        ModelEvent.objects.create(
            kind=ModelEvent.Kind.RESUMED, model=active_model(), manager=manager
        )
        request_learning(manager)
