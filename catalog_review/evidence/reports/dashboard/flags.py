"""Charts of flags by code, kind, field and period."""

from collections.abc import Mapping

from catalog_review.core.charts.chart import Chart
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.evidence.reports import labels
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    CHARTED,
    OVERLAPS,
    STANDINGS,
    Family,
    Standing,
)
from catalog_review.evidence.reports.dashboard.columns import (
    Section,
    by_standing,
    commonest,
    counted,
    rated,
    rows_of,
)
from catalog_review.evidence.reports.scopes import Scope
from classifiers.codes import BIAS_CODES, MEANINGS


def section(scope: Scope) -> Section:
    charts = {
        "codes": _by_code(scope),
        "omission-and-stereotype": _overlap(scope),
        "fields": _by_field(scope),
        "kinds": _by_kind(scope),
        "periods": _by_period(scope),
    }
    meanings = " ".join(f"{code}: {MEANINGS[code]}" for code in BIAS_CODES)
    if not scope.covers_gender:
        meanings = ""
        del charts["omission-and-stereotype"], charts["kinds"]
    return Section("flags", "What was flagged", meanings, charts)


def _by_code(scope: Scope) -> Chart:
    found = commonest(scope.counts, *(Family.FLAG.of(standing, ANY) for standing in Standing))
    codes = list(dict.fromkeys([*(BIAS_CODES if scope.covers_gender else ()), *found]))
    others = [
        counted(
            STANDINGS[standing], rows_of(scope, Family.FLAG.of(standing, ANY), codes), drawn=False
        )
        for standing in (Standing.RAISED, Standing.DISMISSED)
        if scope.counts.flags(standing)
    ]
    return Chart(
        "Flags by code",
        codes,
        [
            *by_standing(counted, scope, Family.FLAG, codes),
            *others,
            *by_standing(rated, scope, Family.FLAG, codes),
        ],
        "stacked",
        "Code",
        note="A description can have several flags.",
    )


def _overlap(scope: Scope) -> Chart:
    return Chart(
        "Descriptions with Omission, Stereotype or both",
        list(OVERLAPS.values()),
        by_standing(counted, scope, Family.OVERLAP, list(OVERLAPS)),
        "stacked",
        "Codes",
        note="This counts descriptions, however many flags each has.",
    )


def _by_kind(scope: Scope) -> Chart:
    kinds = commonest(scope.counts, *(Family.KIND.of(standing, ANY) for standing in CHARTED))
    return Chart(
        "Gender flags by kind",
        [labels.kind(slug) for slug in kinds],
        [
            *by_standing(counted, scope, Family.KIND, kinds),
            *by_standing(rated, scope, Family.KIND, kinds),
        ],
        "stacked",
        "Kind",
    )


def _by_field(scope: Scope) -> Chart:
    return _breakdown(scope, Family.FIELD, Family.ASSESSED_FIELD, ELEMENTS, "Flags by field")


def _by_period(scope: Scope) -> Chart:
    totals = [Family.PERIOD.of(standing, ANY) for standing in CHARTED]
    found = commonest(scope.counts, Family.ASSESSED_PERIOD.of(ANY), *totals)
    decades = sorted(found, key=lambda decade: (len(decade), decade))
    return _breakdown(
        scope,
        Family.PERIOD,
        Family.ASSESSED_PERIOD,
        {decade: labels.period(decade) for decade in decades},
        "Flags by when the wording was written",
        "The date is the description’s, not the material’s. Many finding aids do not give one.",
    )


def _breakdown(
    scope: Scope,
    flags: Family,
    assessed: Family,
    names: Mapping[str, str],
    title: str,
    note: str = "",
) -> Chart:
    """A row for each of `names` that has flags or assessed descriptions."""
    found = commonest(scope.counts, assessed.of(ANY), *(flags.of(side, ANY) for side in CHARTED))
    parts = [part for part in names if part in found]
    among = rows_of(scope, assessed.of(ANY), parts)
    return Chart(
        title,
        [names[part] for part in parts],
        [
            *by_standing(counted, scope, flags, parts),
            counted("Descriptions assessed", among, drawn=False),
            rated("Machine flags", rows_of(scope, flags.of(Standing.MACHINE, ANY), parts), among),
        ],
        "stacked",
        flags.capitalize(),
        note=note,
    )
