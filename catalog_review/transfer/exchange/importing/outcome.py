"""How an upload is getting on, and what it changed."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet, Sum

from catalog_review.catalog.models import Source
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.transfer.exchange.importing.pipeline import UNDER_WAY
from catalog_review.transfer.exchange.models import COUNTS, Import, Upload


@dataclass(frozen=True)
class Progress:
    # "importing", "classifying", or blank when nothing is left to do.
    stage: str
    done: int = 0
    total: int = 0
    label: str = ""


def jobs_of(upload: Upload) -> QuerySet[Job]:
    """The upload's import jobs and the classification that follows from them."""
    own = list(upload.imports.exclude(job=None).values_list("job", flat=True).distinct())
    return Job.objects.filter(Q(pk__in=own) | Q(parent__in=own))


def sources_of(upload: Upload) -> QuerySet[Source]:
    imported = upload.imports.filter(state=Import.State.DONE)
    return Source.objects.filter(pk__in=imported.values("source"))


def progress_of(upload: Upload) -> Progress:
    under_way = upload.imports.filter(state__in=UNDER_WAY, job__state__in=UNFINISHED)
    if item := under_way.order_by("pk").first():
        left = under_way.count() - 1
        more = f" ({left:,} more to come)" if left else ""
        if item.state == Import.State.WAITING:
            return Progress("importing", label=f"Reading {item.name}{more}")
        written = min(item.written, item.units)
        return Progress("importing", written, item.units, f"Importing {item.name}{more}")
    unfinished = jobs_of(upload).filter(state__in=UNFINISHED)
    if not unfinished.exists():
        return Progress("")
    total = upload.imports.aggregate(total=Sum("created") + Sum("updated"))["total"] or 0
    left = unfinished.filter(kind="analysis.classify").aggregate(left=Sum("total"))["left"] or 0
    return Progress("classifying", max(0, total - left), total, "Classifying the descriptions")


def totals_of(upload: Upload) -> dict[str, int]:
    sums = upload.imports.aggregate(**{f"all_{name}": Sum(name, default=0) for name in COUNTS})
    return {name: sums[f"all_{name}"] for name in COUNTS}


def report_of(upload: Upload) -> dict[str, Any]:
    """For `import_catalog --json` and the API."""
    columns = ("name", "format", "state", "messages", *COUNTS)
    files = upload.imports.order_by("pk").values(*columns, hidden=F("source__markings"))
    return {**totals_of(upload), "files": [f | {"hidden": f["hidden"] or {}} for f in files]}
