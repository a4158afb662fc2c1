"""Turn the ways in which archivists write dates into a span of years."""

import re
from functools import lru_cache

Years = tuple[int | None, int | None]

_CENTURIES = re.compile(
    r"\b(?:(\d\d?)(?:st|nd|rd|th|e|ème|\.)?\s*(?:-|/|to|and)\s*(?:(?:early|mid|late)[ -])?)?"
    r"(\d\d?)(?:st|nd|rd|th|e|ème|\.)?[ -]*(?:centur|cent\b|c\b|siècle|eeuw|jahrhundert|jh\b)"
)
_DATE = re.compile(
    r"""(?<!\d)(?:
        (?P<compact>1\d{3}|20\d\d)(?:0\d|1[0-2])[0-3]\d(?!\d)
      | (?P<year>1\d{3}|20\d\d)(?!\d)
        (?: (?P<decade>['’]?s\b) | \s*[-/]\s*(?P<short>\d\d?)(?![\d/.-]\d|\d|\s*[^\W\d]) )?
      | (?P<vague>1\d|20)(?P<digit>\d)?(?(digit)[-?ux]|[-?ux]{2})(?![^\W_])
    )""",
    re.VERBOSE,
)
_EARLY_YEAR = re.compile(r"(?:^|/)0([1-9]\d\d)(?=$|[-/])")
_DASHES = str.maketrans("–—‐‑−", "-----")


@lru_cache(maxsize=4096)
def parse_years(text: str) -> Years:
    """Return the first and last year that the text names, or (None, None)."""
    text = text.lower().translate(_DASHES)
    years = [int(year) for year in _EARLY_YEAR.findall(text)]
    for found in _DATE.finditer(text):
        years.extend(_years_of(found))
    for first, last in _CENTURIES.findall(text):
        if 0 < int(first or last) <= int(last) <= 21:
            years += [int(first or last) * 100 - 100, int(last) * 100 - 1]
    return (min(years), max(years)) if years else (None, None)


def _years_of(found: re.Match[str]) -> list[int]:
    if found["compact"]:
        return [int(found["compact"])]
    if found["vague"]:
        known = found["vague"] + (found["digit"] or "")
        return [int(known.ljust(4, "0")), int(known.ljust(4, "9"))]
    year = int(found["year"])
    if found["decade"] and year % 10 == 0:
        return [year, year + 9]
    if short := found["short"]:
        # 1914-18 is a range. 1901-05 may be May, as ISO 8601 has it, and is read so.
        is_month = len(short) == 2 and int(short) <= 12
        last = int(found["year"][: -len(short)] + short)
        if last > year and not is_month:
            return [year, last]
    return [year]
