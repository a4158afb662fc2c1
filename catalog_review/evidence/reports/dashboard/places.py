"""Charts that rank fonds, or the parts of one, by Stereotype and by Omission."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from catalog_review.catalog.languages import language_name
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.evidence.reports.counts.measures import (
    ALL_DECIDED,
    ALL_NOT_ASSESSED,
    ANY,
    ASSESSED,
    CHARTED,
    STANDINGS,
    TO_DECIDE,
    Family,
    Measure,
)
from catalog_review.evidence.reports.counts.rollups import FEWEST_FOR_A_RATE, ranks_of
from catalog_review.evidence.reports.dashboard.columns import (
    Section,
    commonest,
    counted,
    rated,
)
from catalog_review.evidence.reports.models import RANKINGS
from catalog_review.evidence.reports.pace import Pace
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import QUEUED
from classifiers.codes import BIAS_CODES, OMISSION, STEREOTYPE

TOP = 10
LANGUAGE_COLUMNS = 4
ORDERS = {
    "to_review": "Phrases to decide",
    "stereotype": "Stereotype",
    "omission": "Omission",
    "stereotype_rate": "Stereotype for their size",
    "omission_rate": "Omission for their size",
}


def section(scope: Scope) -> Section:
    top, charts = _top_parts(scope), {}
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
        "Where Stereotype and Omission are",
        introduction,
        {name: chart for name, chart in charts.items() if chart.labels},
    )


def _top_parts(scope: Scope) -> dict[str, list[Scope]]:
    """The first parts in each ranking by a code."""
    rankings = [name for name in RANKINGS if name != "to_review"]
    tops = {name: list(scope.ranked(name).filter(rank__gt=0)[:TOP]) for name in rankings}
    found = scope.parts(list({rollup for rollups in tops.values() for rollup in rollups}))
    by_key = {part.key: part for part in found}
    return {name: [by_key[rollup.scope] for rollup in rollups] for name, rollups in tops.items()}


def every_part(scope: Scope, parts: Sequence[Scope], pace: Pace, order: str = "") -> Chart:
    """With one of ORDERS, the figure that they are sorted by comes first. Without, it has all."""

    def column(name: str, measure: Measure) -> Series:
        return counted(name, [(part, measure) for part in parts])

    codes = [code for code in BIAS_CODES if order.startswith(code.lower()) or not order]
    codes = codes if scope.covers_gender else []
    topics = () if order else scope.figures.topics
    return Chart(
        f"Counts by {scope.part}",
        [part.name for part in parts],
        [
            _sorted_by(order or "to_review", parts),
            *(
                column(f"{code}, {side}", Family.FLAG.of(side, code))
                for side in CHARTED
                for code in codes
            ),
            *(column(f"{each.capitalize()} flags", Family.PRIORITY.of(each)) for each in QUEUED),
            *(
                column(f"{topic}, {each}", Family.PRIORITY.of(each).about(topic))
                for topic in topics
                for each in QUEUED
            ),
            column("Flags decided", ALL_DECIDED),
            column("Descriptions assessed", ASSESSED),
            column("Not assessed", ALL_NOT_ASSESSED),
            _hours(parts, pace),
        ],
        "table",
        scope.part.capitalize(),
        [part.url for part in parts],
        "High and medium flags are the undecided ones."
        + f" A rate needs {FEWEST_FOR_A_RATE} assessed descriptions." * order.endswith("_rate"),
    )


def _sorted_by(order: str, parts: Sequence[Scope]) -> Series:
    if order == "to_review":
        return counted("Phrases to decide", [(part, TO_DECIDE) for part in parts])
    values = [ranks_of(part.counts)[order] for part in parts]
    name = f"{order.removesuffix('_rate').capitalize()}, machine or confirmed"
    if not order.endswith("_rate"):
        return Series(name, values)
    rates = [
        100 * rate if part.counts[ASSESSED] >= FEWEST_FOR_A_RATE else None
        for part, rate in zip(parts, values, strict=True)
    ]
    return Series(f"{name}, per 100 descriptions", rates, places=1)


def _hours(parts: Sequence[Scope], pace: Pace) -> Series:
    flags = counted("Hours left", [(part, TO_DECIDE) for part in parts])
    return replace(flags, values=[pace.estimate(part.counts).likely for part in parts], places=2)


def _most(scope: Scope, code: str, parts: list[Scope], *, by_rate: bool) -> Chart:
    sides = {
        STANDINGS[side]: [(part, Family.FLAG.of(side, code)) for part in parts] for side in CHARTED
    }
    series = [
        *(counted(name, rows, drawn=not by_rate) for name, rows in sides.items()),
        counted("Descriptions assessed", [(part, ASSESSED) for part in parts], drawn=False),
        *(rated(name, rows, drawn=by_rate) for name, rows in sides.items()),
    ]
    which = "Parts" if scope.subject else "Collections"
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
        f"Languages of the material in the collections with most {code}",
        [each.name for each in fonds],
        series,
        "table",
        "Collection",
        [each.url for each in fonds],
        f"The table counts units that state each language. By number of collections: {shares}.",
    )
