"""Recognise a column that says whether its row is public, under a heading that we do not know."""

import re
from collections.abc import Iterable

from catalog_review.core.formats.status import NO, TO_PUBLISH, says_internal

LONGEST_HEADING = 12
_HIDES = re.compile(r"\bdraft\b|\baccess (status|level|category)\b")
_SHOWS = re.compile(
    r"\b(publish\w*|publication|public|online|web|website|display\w*|show|visible|release\w*)\b"
)
_ASKS = re.compile(r"\?|\by(es)? ?(/|or) ?no?\b|\bpublish(able)?\b|\bfor publication\b|^show\b")
# "Staff initials" and "Date closed" ask for some other fact.
_OTHER_FACT = re.compile(
    r"\b(date|initials|ref|reference|id|code|number|name|member|location|link|url|who|where|when)s?\b"
    r"|(?<!\byes )(?<!\bor )\bno$"
)
_ANSWERS = NO | TO_PUBLISH | {"not", "x", "draft"}


def privacy_role(heading: str, values: Iterable[str]) -> str:
    """Return "internal" if a yes hides the row, "publish" if a yes shows it, or else nothing."""
    words = re.findall(r"[^\W_]+", heading.lower())
    plain = " ".join(words)
    hides = says_internal(plain) or bool(_HIDES.search(plain))
    if len(words) > LONGEST_HEADING or not (hides or _SHOWS.search(plain)):
        return ""
    by_heading = (hides or _ASKS.search(heading.lower())) and not _OTHER_FACT.search(plain)
    if by_heading or _are_answers(values):
        return "internal" if hides else "publish"
    return ""


def _are_answers(values: Iterable[str]) -> bool:
    """Whether most begin with yes, no or a status, as "No - GDPR" does."""
    firsts = [value.split()[0].casefold().strip(".,;:-") for value in values]
    return 2 * sum(word in _ANSWERS or says_internal(word) for word in firsts) > len(firsts)
