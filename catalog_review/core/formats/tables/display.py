"""A workbook's numbers and dates as their cells display them."""

import re
from datetime import date, datetime, time

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
# Colours, locales, padding and fill show no characters.
_SILENT = re.compile(r"\[[^\]]*\]|[_*].")
_LITERAL = r'"[^"]*"|\\.'
_NUMBER_PART = re.compile(rf"{_LITERAL}|(?i:general)|.")
_DATE_PART = re.compile(rf"{_LITERAL}|y+|m+|d+|.", re.I)
# Each computer displays this one in its own way.
_SHORT_DATE = "mm-dd-yy"


def displayed(value: object, number_format: str | None = None) -> str:
    """Nothing is rounded away, and a year keeps its century."""
    pattern = _SILENT.sub("", (number_format or "General").partition(";")[0])
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, pattern)
        case datetime() if value.time() != time():
            return str(value)
        case date():
            return _date(value, pattern)
    return str(value)


def _number(value: float, pattern: str) -> str:
    plain = str(value) if isinstance(value, int) else f"{value:.15g}"
    if pattern == "General" or not re.fullmatch(r"\d+(\.\d+)?", plain):
        return plain
    parts = _NUMBER_PART.findall(pattern)
    if {"%", "E", "e", "?", "@"}.intersection(parts):
        return plain
    if "general" in map(str.lower, parts):
        return "".join(plain if part.lower() == "general" else _literal(part) for part in parts)
    parts = [part for part in parts if part != ","]
    whole, _, fraction = plain.partition(".")
    point = parts.index(".") if "." in parts else len(parts)
    places = [at for at, part in enumerate(parts[:point]) if part in ("0", "#")]
    if not places or (fraction and point == len(parts)):
        return plain
    shown = [_literal(part) for part in parts]
    for at in reversed(places):
        digits = whole if at == places[0] else whole[-1:]
        shown[at], whole = digits or parts[at].strip("#"), whole[:-1]
    decimals = [at for at in range(point, len(parts)) if parts[at] in ("0", "#")]
    for at in decimals:
        digits = fraction if at == decimals[-1] else fraction[:1]
        shown[at], fraction = digits or parts[at].strip("#"), fraction[1:]
    return plain if fraction else "".join(shown).strip()


def _date(day: date, pattern: str) -> str:
    parts = _DATE_PART.findall(pattern)
    codes = {part[0].lower() for part in parts}
    if pattern in ("General", _SHORT_DATE) or "y" not in codes or "h" in codes:
        return f"{day.year:04}-{day.month:02}-{day.day:02}"
    names = {"m": _MONTHS.split()[day.month - 1], "d": _DAYS.split()[day.weekday()]}

    def shown(part: str) -> str:
        code = part[0].lower()
        if code not in names:
            return str(day.year) if code == "y" else _literal(part)
        if len(part) > 2:
            return names[code][: 3 if len(part) == 3 else None]
        return str(day.month if code == "m" else day.day).zfill(len(part))

    return "".join(map(shown, parts)).strip()


def _literal(part: str) -> str:
    return part.strip('"') if part.startswith('"') else part.removeprefix("\\")
