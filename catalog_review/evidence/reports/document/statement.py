"""Draft a statement for visitors on how a fonds' descriptions were written and reviewed."""

from collections.abc import Sequence
from datetime import date

from django.db.models import Case, Max, When
from django.utils import timezone
from django.utils.dateformat import format as format_date

from catalog_review.catalog.models import Field, Fonds, Unit
from catalog_review.catalog.visibility import public_fields, public_units
from catalog_review.core.database import batched
from catalog_review.evidence.reports.counts.measures import (
    ALL_DECIDED,
    ALL_NOT_ASSESSED,
    ANY,
    ASSESSED,
    LOW_PRIORITY,
    TO_DECIDE,
    UNDATED,
    Counts,
    Family,
)
from catalog_review.evidence.reports.pace import spell_amount
from catalog_review.evidence.reports.scopes import Scope

LONGEST_QUOTATION = 400
CLOSING = (
    "Words written by the makers of the records may be kept as evidence of their time. If you know"
    " more about a person in this collection, or find wording that is wrong or hurtful, please"
    " tell us."
)


def statements(scopes: Sequence[Scope]) -> list[str]:
    """One for each scope, which must be a fonds."""
    fonds = [scope.subject for scope in scopes if isinstance(scope.subject, Fonds)]
    notes = _processing_notes([each.unit_id for each in fonds])
    latest = _latest_material([each.pk for each in fonds])
    return [
        "\n\n".join(
            [
                _written(scope.counts, latest.get(-scope.key, 0), notes.get(-scope.key, "")),
                _reviewed(scope.counts),
                CLOSING,
                f"Last updated in {_month(timezone.localdate())}.",
            ]
        )
        for scope in scopes
    ]


def _processing_notes(unit_ids: Sequence[int | None]) -> dict[int, str]:
    """By fonds, what its own description says in public of how it was catalogued."""
    notes: dict[int, str] = {}
    for batch in batched(filter(None, unit_ids), 5000):
        fields = Field.objects.filter(
            public_fields(), unit__in=batch, element="processing", withdrawn=False
        )
        for fonds_id, text in fields.order_by("pk").values_list("unit__fonds", "current__text"):
            if len(text) <= LONGEST_QUOTATION:
                notes.setdefault(fonds_id, " ".join(text.split()))
    return notes


def _latest_material(fonds_ids: Sequence[int]) -> dict[int, int]:
    """By fonds, the last year of its public material. An open end such as 9999 is no year."""
    this_year = timezone.localdate().year
    dated = Unit.objects.filter(public_units(), year_from__lte=this_year)
    year = Case(When(year_to__lte=this_year, then="year_to"), default="year_from")
    latest: dict[int, int] = {}
    for batch in batched(fonds_ids, 5000):
        latest.update(dated.filter(fonds__in=batch).values_list("fonds").annotate(last=Max(year)))
    return latest


def _written(counts: Counts, latest_material: int, note: str) -> str:
    written = counts.breakdown(Family.PUBLIC_WRITTEN.of(ANY))
    years = sorted(int(year) for year in written if year != UNDATED)
    if not years:
        when = "We have no date on record for the descriptions of this collection."
    elif latest_material > years[-1]:
        dated = years[0] if len(years) == 1 else f"{years[0]} to {years[-1]}"
        when = (
            f"The catalogue of this collection is dated {dated}, but it describes records up to"
            f" {latest_material}, so some of its descriptions are later."
        )
    else:
        span = f"in {years[0]}" if len(years) == 1 else f"between {years[0]} and {years[-1]}"
        which = "Some of the" if UNDATED in written else "The"
        when = f"{which} descriptions of this collection were written {span}."
    quoted = f" The catalogue’s own note says: “{note}”" if note else ""
    return (
        f"{when}{quoted} Descriptions are not neutral. They reflect the knowledge and attitudes of"
        " the people who wrote them, and of their time."
    )


def _reviewed(counts: Counts) -> str:
    sentences = []
    if counts[ASSESSED]:
        which = "some of these" if counts.total(ALL_NOT_ASSESSED) else "these"
        sentences.append(
            f"We have used software to point out wording in {which} descriptions that may leave"
            " people out, stereotype them or hurt a reader. It changes nothing by itself, and it"
            " does not find everything."
        )
    days = sorted(map(date.fromisoformat, counts.breakdown(ALL_DECIDED)))
    if days:
        first, last = _month(days[0]), _month(days[-1])
        span = f"In {first}" if first == last else f"Between {first} and {last}"
        share = (
            "some" if counts[TO_DECIDE] else "the most serious" if counts[LOW_PRIORITY] else "all"
        )
        sentences.append(f"{span} our staff reviewed {share} of the wording that was pointed out.")
    elif counts[TO_DECIDE] or counts[LOW_PRIORITY]:
        sentences.append("Our staff have not yet reviewed the wording that was pointed out.")
    elif not counts[ASSESSED]:
        sentences.append("These descriptions have not been checked for bias.")
    if revised := counts[Family.PUBLIC_CHANGED.of("revised")]:
        sentences.append(
            f"We revised {spell_amount(revised, 'description')}, and keep the earlier wording."
        )
    if added := counts[Family.PUBLIC_CHANGED.of("added")]:
        sentences.append(f"We made {spell_amount(added, 'addition')} to the descriptions.")
    return " ".join(sentences)


def _month(day: date) -> str:
    return format_date(day, "F Y")
