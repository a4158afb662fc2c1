"""Measures in words."""

from datetime import date

from django.utils.dateformat import format as format_date

from catalog_review.catalog.languages import language_name
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.evidence.reports.counts.measures import (
    CHANGES,
    NOT_ASSESSED,
    OVERLAPS,
    STANDINGS,
    UNDATED,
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


def period(decade: str) -> str:
    return f"{decade}s" if decade != UNDATED else "Not dated"


def day_or_month(start: str) -> str:
    """Of "2031-05-17" or "2031-05-"."""
    if start.endswith("-"):
        return format_date(date.fromisoformat(f"{start}01"), "M Y")
    return format_date(date.fromisoformat(start), "j M Y")


def describe(measure: str) -> str:
    """Raises KeyError or ValueError for what no number links to."""
    match measure.split("|"):
        case ["units"]:
            return "All units"
        case ["assessed"]:
            return "Descriptions assessed"
        case ["assessed-field", element]:
            return f"Descriptions assessed: {ELEMENTS[element]}"
        case ["assessed-period", decade]:
            return f"Descriptions assessed, by when they were worded: {period(decade)}"
        case ["unread", why]:
            return NOT_ASSESSED[why] if why else "Descriptions not assessed"
        case ["language", code]:
            return f"Units with material in {language_name(code)}"
        case ["code", code]:
            return f"Words coded {code}"
        case ["word", code, word]:
            return f"{code}: “{word}”"
        case ["flag", standing, code]:
            return STANDINGS[standing] + (f": {code}" if code else "")
        case ["kind", standing, slug]:
            return f"{STANDINGS[standing]}: {kind(slug)}"
        case ["field", standing, element]:
            return f"{STANDINGS[standing]}: {ELEMENTS[element]}"
        case ["period", standing, decade]:
            return f"{STANDINGS[standing]}, by when they were worded: {period(decade)}"
        case ["overlap", standing, which]:
            return f"{STANDINGS[standing]} of Omission and Stereotype: {OVERLAPS[which].lower()}"
        case ["phrase", standing, code, _]:
            return f"{STANDINGS[standing]}: {code}, for one phrase"
        case ["status", status]:
            return f"Flags: {Status(status).label}"
        case ["decided", start]:
            return f"Flags decided: {day_or_month(start)}" if start else "Flags decided"
        case ["changed", how]:
            return CHANGES[how]
        case ["judged", verdict, code]:
            return VERDICTS[verdict] + (f": {code}" if code else "")
        case ["judged-kind", verdict, slug]:
            return f"{VERDICTS[verdict]}: {kind(slug)}"
    raise KeyError(measure)
