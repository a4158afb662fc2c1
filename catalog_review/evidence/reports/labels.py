"""Labels for measures and their parts."""

from datetime import date

from django.utils.dateformat import format as format_date

from catalog_review.catalog.languages import language_name
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    CHANGES,
    NOT_ASSESSED,
    OVERLAPS,
    STANDINGS,
    UNDATED,
    Family,
    Measure,
)
from catalog_review.flagging.analysis.models import Status
from classifiers.kinds import KINDS

VERDICTS = {
    "correct": "Flags of the classifier that a reviewer upheld",
    "extra": "Flags of the classifier that a reviewer dismissed",
    "missed": "Upheld flags that the classifier missed",
}


def kind(slug: str) -> str:
    return KINDS[slug].label if slug in KINDS else "No named kind"


def work(kind_or_code: str) -> str:
    return kind(kind_or_code) if kind_or_code in KINDS else kind_or_code


def period(decade: str) -> str:
    return f"{decade}s" if decade != UNDATED else "Not dated"


def day_or_month(start: str) -> str:
    """Of "2031-05-17" or "2031-05-"."""
    if start.endswith("-"):
        return format_date(date.fromisoformat(f"{start}01"), "M Y")
    return format_date(date.fromisoformat(start), "j M Y")


def describe(measure: Measure) -> str:
    """Raises KeyError or ValueError for a measure that no figure links to."""
    if measure.hidden or ANY in measure.parts and measure not in measure.totals():
        raise KeyError(measure)
    if measure.topics:
        return f"{describe(measure.about())} ({', '.join(measure.topics)})"
    match measure.family, *measure.parts:
        case [Family.UNITS]:
            return "All units"
        case [Family.ASSESSED]:
            return "Descriptions assessed"
        case [Family.ASSESSED_FIELD, element]:
            return f"Descriptions assessed: {ELEMENTS[element]}"
        case [Family.ASSESSED_PERIOD, decade]:
            return f"Descriptions assessed, by when they were worded: {period(decade)}"
        case [Family.NOT_ASSESSED, why]:
            return NOT_ASSESSED[why] if why else "Descriptions not assessed"
        case [Family.LANGUAGE, code]:
            return f"Units with material in {language_name(code)}"
        case [Family.CODE, code]:
            return f"Words coded {code}"
        case [Family.WORD, code, word]:
            return f"{code}: “{word}”"
        case [Family.FLAG, standing, code]:
            return STANDINGS[standing] + (f": {code}" if code else "")
        case [Family.KIND, standing, slug]:
            return f"{STANDINGS[standing]}: {kind(slug)}"
        case [Family.FIELD, standing, element]:
            return f"{STANDINGS[standing]}: {ELEMENTS[element]}"
        case [Family.PERIOD, standing, decade]:
            return f"{STANDINGS[standing]}, by when they were worded: {period(decade)}"
        case [Family.OVERLAP, standing, which]:
            return f"{STANDINGS[standing]} of Omission and Stereotype: {OVERLAPS[which].lower()}"
        case [Family.PHRASE, standing, code, _]:
            return f"{STANDINGS[standing]}: {code}, for one phrase"
        case [Family.WORK, which]:
            return f"Phrases to decide: {work(which)}"
        case [Family.STATUS, status]:
            return f"Flags: {Status(status).label}"
        case [Family.DECIDED, start]:
            return f"Flags decided: {day_or_month(start)}" if start else "Flags decided"
        case [Family.CHANGED, how]:
            return CHANGES[how]
        case [Family.JUDGED, verdict, code]:
            return VERDICTS[verdict] + (f": {code}" if code else "")
        case [Family.JUDGED_KIND, verdict, slug]:
            return f"{VERDICTS[verdict]}: {kind(slug)}"
    raise KeyError(measure)
