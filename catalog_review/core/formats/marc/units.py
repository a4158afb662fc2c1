"""Make a unit of a MARC record."""

from ..dates import parse_years
from ..fields import field_records
from ..languages import language_codes
from ..limits import check_field_length
from ..other_text import CONTAINER
from ..records import AUTHORITY_RECORD, FormatError, ReadLog, UnitRecord
from ..status import mark
from ..text import one_line
from .fields import MarcPassage, is_authority, passages_of
from .headings import authority_of
from .record import MarcField

_LEVELS = {"c": "collection", "d": "subunit", "s": "serial"}
_HOLDINGS = ("u", "v", "x", "y")
# Languages and call numbers, which are kept in another spelling.
_AS_CODES = frozenset("040b 041a 050a 050b 082a 082b 090a 090b 092a 092b".split())


def unit_of(position: int, leader: str, fields: list[MarcField], read_log: ReadLog) -> UnitRecord:
    by_tag: dict[str, list[MarcField]] = {}
    for marc in fields:
        by_tag.setdefault(marc.tag, []).append(marc)

    def values(tags: str, codes: str) -> list[str]:
        return [
            one_line(" ".join(found))
            for tag in tags.split()
            for marc in by_tag.get(tag, ())
            if (found := marc.values(codes))
        ]

    def first(tags: str, codes: str) -> str:
        return next(iter(values(tags, codes)), "")

    if "200" in by_tag and "245" not in by_tag and first("100", "a")[:8].isdigit():
        raise FormatError(
            "The file is UNIMARC, which cannot be read. Export MARC 21, EAD or Dublin Core."
        )
    fixed = next((v for marc in by_tag.get("008", ()) for _, v in marc.subfields), "")
    dates = (first("245", "fg") or first("264 260", "c")).rstrip(".,;: ")
    year_from, year_to = parse_years(dates)
    if year_from is None:
        # Only these types of date have a span in the two date positions.
        end = fixed[11:15] if fixed[6:7] in "cdikmqu" else ""
        year_from, year_to = parse_years(f"{fixed[7:11]} {end}")
    # Older records run several codes together in one subfield.
    spoken = "".join(values("041", "a")).replace(" ", "")
    codes = [fixed[35:38], *(spoken[n : n + 3] for n in range(0, len(spoken), 3))]
    of_authority = is_authority(leader, fields)
    passages = passages_of(fields, of_authority)
    for passage in passages:
        check_field_length(passage.text)
    extra = {
        "lcc": _call_numbers(by_tag, "050", "090"),
        "dewey": [code.replace("/", "") for code in _call_numbers(by_tag, "082", "092")],
        "authors": [name.rstrip(", ") for name in values("100 700", "abcqd")],
        "repository": first("852", "a"),
    }
    unit = UnitRecord(
        position=position,
        parent=None,
        fields=field_records(passages, lambda passage: authority_of(fields[passage.field])),
        identifier=first("001", ""),
        reference_code=first("099", "a") or first("852", "hij") or first("050 090", "ab"),
        container=next(filter(CONTAINER.match, values("773", "g")), "").rstrip(".,;: "),
        level=_LEVELS.get(leader[7:8], "item"),
        dates=dates,
        year_from=year_from,
        year_to=year_to,
        material_languages=list(dict.fromkeys(c for code in codes for c in language_codes(code))),
        description_language=next(iter(language_codes(first("040", "b"))), ""),
        written_year=_year_entered(fixed),
        extra={key: value for key, value in extra.items() if value},
    )
    if of_authority:
        # Its fixed field has other meanings, and its dates are those of a life.
        unit.level, unit.material_languages, unit.extra = AUTHORITY_RECORD, [], {}
        years = "-".join(filter(None, (first("046", "fs")[:4], first("046", "gt")[:4])))
        unit.dates = years or first("100", "d").rstrip(".,;: ")
        unit.year_from, unit.year_to = parse_years(unit.dates)
    if leader[6:7] in _HOLDINGS:
        unit.level, unit.material_languages = "holdings record", []
    mark(unit, "Record status: deleted" if leader[5:6] in ("d", "s", "x") else "")
    _name_unread(fields, passages, unit, read_log)
    return unit


def _name_unread(
    fields: list[MarcField], passages: list[MarcPassage], unit: UnitRecord, read_log: ReadLog
) -> None:
    read: dict[int, list[int]] = {}
    for passage in passages:
        read[passage.field] = read.get(passage.field, []) + passage.subfields
    claims = [f"{f.heading_source} {f.heading_uri}" for f in unit.fields if f.heading_type]
    facts = " ".join(
        (unit.dates, unit.reference_code, unit.container, unit.extra.get("repository", ""), *claims)
    )
    for index, marc in enumerate(fields):
        taken = read.get(index, ())
        if marc.tag < "010" or len(taken) == len(marc.subfields):
            continue
        for number, (code, value) in enumerate(marc.subfields):
            # $6 and $8 only link fields.
            is_read = number in taken or code in "68" or marc.tag + code in _AS_CODES
            if not is_read and one_line(value).rstrip(".,;: ") not in facts:
                read_log.left_out[marc.tag + f" ${code}" * bool(taken)] += 1


def _call_numbers(by_tag: dict[str, list[MarcField]], *tags: str) -> list[str]:
    """Each $a is a class number, and $b completes the one before it."""
    numbers: list[str] = []
    for marc in (marc for tag in tags for marc in by_tag.get(tag, ())):
        before = len(numbers)
        for code, value in marc.subfields:
            if code == "a" and value.strip():
                numbers.append(one_line(value))
            elif code == "b" and len(numbers) > before:
                numbers[-1] = one_line(f"{numbers[-1]} {value}")
    return numbers


def _year_entered(fixed: str) -> int | None:
    entered = fixed[:6]
    if not (entered.isascii() and entered.isdigit() and "01" <= entered[2:4] <= "12"):
        return None
    # The year has two digits, and MARC began in 1966.
    return int(entered[:2]) + (1900 if entered[:2] >= "66" else 2000)
