"""Which model classifies. The database decides, so that every worker uses the same one."""

from functools import cache, lru_cache

from django.db import transaction

from catalog_review.core.database import lock
from catalog_review.core.jobs.queue import enqueue
from catalog_review.core.jobs.run import TryLater
from catalog_review.flagging.analysis.models import ModelVersion
from classifiers import store
from classifiers.contract import Classifier, Description
from classifiers.languages import ENGLISH
from classifiers.models.adaptation.adapter import Adapted, Adapter
from classifiers.models.cascade import Cascade


def active_version() -> str:
    return ModelVersion.objects.values_list("version", flat=True).get(active=True)


def active_classifier() -> Classifier:
    return _classifier(active_version())


@cache
def shipped_classifier() -> Cascade:
    return Cascade.load(store.SHIPPED, ENGLISH)


def warm_up() -> None:
    """Load the weights, the dictionary and, for words that it lacks, the language detector."""
    shipped_classifier().classify([Description("Letters"), Description("lettres reçues")])


def fonds_as_read(classifier: Classifier, fonds_id: int) -> str:
    """A local model reads each fonds differently. The shipped one reads them all alike."""
    return str(fonds_id) if isinstance(classifier, Adapted) else ""


@transaction.atomic
def activate(model: ModelVersion) -> None:
    """Make a model the active one, and classify the catalogue again in the background."""
    lock("model")
    replaced = ModelVersion.objects.filter(active=True).update(active=False)
    ModelVersion.objects.filter(pk=model.pk).update(active=True)
    if replaced:
        enqueue("analysis.reclassify", once=True)


def adopt_shipped_model() -> None:
    """Activate this release's model, with whatever the active one had learned here."""
    version = store.shipped_version()
    earlier = ModelVersion.objects.filter(active=True).first()
    if earlier and earlier.base_version == version:
        return
    model, _ = ModelVersion.objects.get_or_create(version=version, base_version=version)
    if earlier and earlier.adapter:
        adapter = Adapter.from_json(earlier.adapter).carried_from(earlier.base_version)
        model, _ = ModelVersion.objects.get_or_create(
            version=adapter.version(version),
            defaults={"base_version": version, "adapter": adapter.as_json()},
        )
    activate(model)


@lru_cache(maxsize=2)
def _classifier(version: str) -> Classifier:
    model = ModelVersion.objects.get(version=version)
    if model.base_version != shipped_classifier().version:
        raise TryLater("Waiting for a worker that runs the same release as the web server.")
    if model.adapter is not None:
        return Adapted(shipped_classifier(), Adapter.from_json(model.adapter), version)
    return shipped_classifier()
