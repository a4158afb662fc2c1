"""What was flagged: by code, kind, field and period."""

from collections.abc import Callable

from catalog_review.core.charts.chart import Chart
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.evidence.reports import labels
from catalog_review.evidence.reports.counts.measures import (
    LISTED_TERM,
    OVERLAPS,
    STANDINGS,
    Standing,
)
from catalog_review.evidence.reports.dashboard.columns import (
    Section,
    commonest,
    counted,
    each,
    finding_columns,
    finding_rates,
    rated,
)
from catalog_review.evidence.reports.scopes import Scope
from classifiers.codes import BIAS_CODES, MEANINGS


def section(scope: Scope) -> Section:
    return Section(
        "findings",
        "What was flagged",
        " ".join(f"{code}: {MEANINGS[code]}" for code in BIAS_CODES),
        {
            "codes": _by_code(scope),
            "omission-and-stereotype": _overlap(scope),
            "fields": _by_field(scope),
            "kinds": _by_kind(scope),
            "periods": _by_period(scope),
        },
    )


def _by_code(scope: Scope) -> Chart:
    found = commonest(scope.counts, *(f"flag|{standing}" for standing in Standing))
    codes = list(dict.fromkeys([*BIAS_CODES, *found]))
    others = [
        counted(STANDINGS[standing], each(scope, f"flag|{standing}", codes), drawn=False)
        for standing in (Standing.RAISED, Standing.DISMISSED)
        if scope.counts.total(f"flag|{standing}|")
    ]
    note = "A description can have several flags."
    if LISTED_TERM in codes:
        note += " Listed terms are left out of the other charts in this section."
    return Chart(
        "Flags by code",
        codes,
        [*finding_columns(scope, "flag", codes), *others, *finding_rates(scope, "flag", codes)],
        "stacked",
        "Code",
        note=note,
    )


def _overlap(scope: Scope) -> Chart:
    return Chart(
        "Descriptions with Omission, Stereotype or both",
        list(OVERLAPS.values()),
        finding_columns(scope, "overlap", list(OVERLAPS)),
        "stacked",
        "Codes",
        note="This counts descriptions, however many flags each has.",
    )


def _by_kind(scope: Scope) -> Chart:
    kinds = commonest(scope.counts, "kind|machine", "kind|confirmed")
    return Chart(
        "Flags by kind",
        [labels.kind(slug) for slug in kinds],
        [*finding_columns(scope, "kind", kinds), *finding_rates(scope, "kind", kinds)],
        "stacked",
        "Kind",
    )


def _by_field(scope: Scope) -> Chart:
    found = commonest(scope.counts, "field|machine", "field|confirmed", "assessed-field")
    elements = [element for element in ELEMENTS if element in found]
    return _breakdown(scope, "field", elements, ELEMENTS.__getitem__, "Flags by field")


def _by_period(scope: Scope) -> Chart:
    found = commonest(scope.counts, "period|machine", "period|confirmed", "assessed-period")
    return _breakdown(
        scope,
        "period",
        sorted(found, key=lambda decade: (len(decade), decade)),
        labels.period,
        "Flags by when the wording was written",
        "The date is the description’s, not the material’s. Many finding aids do not give one.",
    )


def _breakdown(
    scope: Scope,
    family: str,
    ends: list[str],
    label: Callable[[str], str],
    title: str,
    note: str = "",
) -> Chart:
    assessed = each(scope, f"assessed-{family}", ends)
    among = [measure for _, measure in assessed]
    return Chart(
        title,
        [label(end) for end in ends],
        [
            *finding_columns(scope, family, ends),
            counted("Descriptions assessed", assessed, drawn=False),
            rated("Machine flags", each(scope, f"{family}|machine", ends), among),
        ],
        "stacked",
        family.capitalize(),
        note=note,
    )
