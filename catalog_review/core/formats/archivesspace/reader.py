"""Read a stored fetch: a resource and its components, parents first, or agents and subjects."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..dates import parse_years
from ..inheritance import inherit
from ..languages import language_codes
from ..records import AUTHORITY_RECORD, MARKED_INTERNAL, FormatError, ReadLog, UnitRecord
from ..status import mark
from .fields import fields_of, plain
from .records import (
    AGENTS,
    RESOURCES,
    SHARED,
    Json,
    is_published,
    kind_of,
    prefixed,
    reference_code,
)

SHARED_RECORDS = "Agents and subjects in ArchivesSpace"
UNPUBLISHED_REPOSITORY = "The repository is unpublished in ArchivesSpace"
NOT_IN_PUBLIC_USE = "No published description links to it in ArchivesSpace"


def read(path: Path, read_log: ReadLog) -> Iterator[UnitRecord]:
    return inherit(_units(path))


def _units(path: Path) -> Iterator[UnitRecord]:
    # The position of each ancestor by its URI, and whether it or one above it is unpublished.
    above: dict[str, tuple[int, bool]] = {}
    with path.open("rb") as file:
        for position, line in enumerate(file):
            try:
                record = json.loads(line)
                is_shared = kind_of(record["uri"]) in SHARED
                yield _shared(record, position) if is_shared else _unit(record, position, above)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise FormatError(
                    f"Record {position + 1} is not laid out as ArchivesSpace's are ({error!r})."
                ) from error


def _shared(record: Json, position: int) -> UnitRecord:
    uri = record["uri"]
    unit = UnitRecord(position, None, fields_of(record), uri, level=AUTHORITY_RECORD)
    unit.extra = {"collection": SHARED_RECORDS, "aspace_uri": uri}
    if kind_of(uri) in AGENTS and not is_published(record):
        mark(unit, MARKED_INTERNAL, internal=True)
    if not record.get("_is_in_public_use"):
        mark(unit, NOT_IN_PUBLIC_USE)
    return unit


def _unit(record: Json, position: int, above: dict[str, tuple[int, bool]]) -> UnitRecord:
    unit = UnitRecord(position, None, fields_of(record), prefixed(record.get("ref_id", "")))
    unit.reference_code, unit.container = reference_code(record), _container(record)
    unit.level = record.get("other_level") or record.get("level", "")
    unit.extra["aspace_uri"] = record["uri"]
    _read_dates(record, unit)
    languages = (one.get("language_and_script", {}) for one in record.get("lang_materials", ()))
    unit.material_languages = [
        c for one in languages for c in language_codes(one.get("language", ""))
    ]
    is_hidden_above = False
    if kind_of(record["uri"]) == RESOURCES:
        _read_resource(record, unit)
    else:
        parent = (record.get("parent") or record["resource"])["ref"]
        while above and next(reversed(above)) != parent:
            above.popitem()
        unit.parent, is_hidden_above = above[parent]
    # An ancestor's marking is inherited. Without one, ArchivesSpace knows more than we do.
    is_hidden = not is_published(record) or bool(
        record.get("has_unpublished_ancestor") and not is_hidden_above
    )
    mark(unit, MARKED_INTERNAL if is_hidden else "", internal=True)
    above[record["uri"]] = position, is_hidden or is_hidden_above
    return unit


def _read_resource(record: Json, unit: UnitRecord) -> None:
    repository = record["_repository"]
    if not is_published(repository):
        mark(unit, UNPUBLISHED_REPOSITORY)
    unit.description_language = "".join(language_codes(record.get("finding_aid_language", ""))[:1])
    unit.written_year = parse_years(record.get("finding_aid_date", ""))[0]
    known = {
        "finding_aid_id": record.get("ead_id"),
        "finding_aid_title": plain(record.get("finding_aid_title", "")),
        "repository": repository["name"],
    }
    unit.extra.update((key, value) for key, value in known.items() if value)


def _read_dates(record: Json, unit: UnitRecord) -> None:
    written, years = list[str](), list[int]()
    for date in record.get("dates", ()):
        ends = list(dict.fromkeys(filter(None, (date.get("begin"), date.get("end")))))
        written.append(plain(date.get("expression", "")) or "-".join(ends))
        years += filter(None, parse_years("/".join(ends) or written[-1]))
    unit.dates = ", ".join(dict.fromkeys(filter(None, written)))
    unit.year_from, unit.year_to = min(years, default=None), max(years, default=None)


def _container(record: Json) -> str:
    places = []
    for instance in record.get("instances", ()):
        inner = instance.get("sub_container", {})
        top = inner.get("top_container", {}).get("_resolved", {})
        places.append((top.get("type", ""), top.get("indicator")))
        places += [(inner.get(f"type_{n}", ""), inner.get(f"indicator_{n}")) for n in (2, 3)]
    return ", ".join(f"{kind.capitalize()} {number}".strip() for kind, number in places if number)
