"""Charts that rank fonds, or the parts of one, by Stereotype and by Omission."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from catalog_review.catalog.languages import language_name
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports.counts.measures import (
    ALL_NOT_ASSESSED,
    ANY,
    ASSESSED,
    CHARTED,
    STANDINGS,
    TO_DECIDE,
    Family,
    Measure,
)
from catalog_review.evidence.reports.counts.rollups import FEWEST_FOR_A_RATE
from catalog_review.evidence.reports.dashboard.columns import (
    Rows,
    Section,
    commonest,
    counted,
    rated,
)
from catalog_review.evidence.reports.models import RANKINGS
from catalog_review.evidence.reports.pace import Pace
from catalog_review.evidence.reports.scopes import Scope
from classifiers.codes import BIAS_CODES, OMISSION, STEREOTYPE

TOP = 10
LANGUAGE_COLUMNS = 4
TopParts = dict[str, list[Scope]]


def top_parts(scope: Scope) -> TopParts:
    """The first parts in each ranking."""
    tops = {name: list(scope.ranked(name).filter(**{f"{name}__gt": 0})[:TOP]) for name in RANKINGS}
    found = scope.parts([rollup for rollups in tops.values() for rollup in rollups])
    by_key = {part.key: part for part in found}
    return {name: [by_key[rollup.scope] for rollup in rollups] for name, rollups in tops.items()}


def section(scope: Scope, top: TopParts) -> Section:
    charts = {}
    for code in (STEREOTYPE, OMISSION):
        name = code.lower()
        charts[f"most-{name}"] = _most(scope, code, top[name], by_rate=False)
        charts[f"most-{name}-by-rate"] = _most(scope, code, top[f"{name}_rate"], by_rate=True)
    if not scope.subject:
        for code in (STEREOTYPE, OMISSION):
            charts[f"languages-{code.lower()}"] = _languages_of(code, top[code.lower()])
    introduction = "A high count can come from one phrase that repeats."
    if not scope.outside:
        introduction += f" Open a {scope.part} to see which phrases drive its count."
    return Section(
        "places",
        "Where the flags are",
        introduction,
        {name: chart for name, chart in charts.items() if chart.labels},
    )


def every_part(scope: Scope, parts: Sequence[Scope], pace: Pace) -> Chart:
    def column(measure: Measure) -> Rows:
        return [(part, measure) for part in parts]

    return Chart(
        f"Counts by {scope.part}",
        [part.name for part in parts],
        [
            counted("Descriptions assessed", column(ASSESSED)),
            counted("Not assessed", column(ALL_NOT_ASSESSED)),
            *(
                counted(f"{code}, {side}", column(Family.FLAG.of(side, code)))
                for side in CHARTED
                for code in BIAS_CODES
            ),
            hours_column(parts, pace),
        ],
        "table",
        scope.part.capitalize(),
        [part.url for part in parts],
        f"Machine flags and confirmed flags are shown apart. Hours: {pace.assumption}",
    )


def hours_column(parts: Sequence[Scope], pace: Pace) -> Series:
    flags = counted("Hours left", [(part, TO_DECIDE) for part in parts])
    return replace(flags, values=[pace.hours(part.counts[TO_DECIDE]) for part in parts], places=1)


def _most(scope: Scope, code: str, parts: list[Scope], *, by_rate: bool) -> Chart:
    sides = {
        STANDINGS[side]: [(part, Family.FLAG.of(side, code)) for part in parts] for side in CHARTED
    }
    series = [
        *(counted(name, rows, drawn=not by_rate) for name, rows in sides.items()),
        counted("Descriptions assessed", [(part, ASSESSED) for part in parts], drawn=False),
        *(rated(name, rows, drawn=by_rate) for name, rows in sides.items()),
    ]
    which = "Parts" if scope.subject else "Fonds"
    return Chart(
        f"{which} with most {code}" + (" for their size" if by_rate else ""),
        [part.name for part in parts],
        series,
        "stacked",
        scope.part.capitalize(),
        [part.url for part in parts],
        f"Among those with at least {FEWEST_FOR_A_RATE} assessed descriptions." if by_rate else "",
    )


def _languages_of(code: str, fonds: list[Scope]) -> Chart:
    stated = [commonest(each.counts, Family.LANGUAGE.of(ANY)) for each in fonds]
    tally = Counter(language for languages in stated for language in languages)
    if not tally:
        return Chart("", [], [])
    common = [language for language, _ in tally.most_common(LANGUAGE_COLUMNS)]
    series = [
        counted(language_name(language), [(each, Family.LANGUAGE.of(language)) for each in fonds])
        for language in common
    ]
    others = [[language_name(one) for one in own if one not in common] for own in stated]
    if any(others):
        series.append(Series("Other languages", [", ".join(names) for names in others]))
    shares = ", ".join(f"{language_name(name)} ({tally[name]})" for name in common)
    return Chart(
        f"Languages of the material in the fonds with most {code}",
        [each.name for each in fonds],
        series,
        "table",
        "Fonds",
        [each.url for each in fonds],
        f"The table counts units that state each language. By number of fonds: {shares}.",
    )
