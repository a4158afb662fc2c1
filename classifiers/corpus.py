"""A corpus of coded descriptions: what the models are trained and scored on."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from classifiers.codes import CODES, OMISSION, STEREOTYPE
from classifiers.contract import Description, ModelError

PHRASES_FILE = "coded_phrases.csv"

# The other codes were published once for each distinct text, so a repeat says nothing of them.
DESCRIPTION_CODES = (OMISSION, STEREOTYPE)

_CODE_BY_LOWER_CASE = {code.lower(): code for code in CODES}
_LONGEST_CELL = 10_000_000

Record = Mapping[str, str]
# Takes a file and the columns that it must have. Gives rows keyed by lower-case column name.
RecordReader = Callable[[Path, tuple[str, ...]], Iterable[Record]]


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    fonds: str
    field: str
    text: str
    codes: frozenset[str]
    repeat: bool = False
    # Empty where the file has no such column.
    paper_fold: str = ""
    fonds_fold: str = ""

    @property
    def description(self) -> Description:
        return Description(self.text, self.field)

    def is_coded_for(self, code: str) -> bool:
        """Whether the absence of this code from `codes` means that it does not apply."""
        return not self.repeat or code in DESCRIPTION_CODES


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words that annotators marked, and how often. For labelling training rows only."""

    code: str
    text: str
    count: int


@dataclass(frozen=True, slots=True)
class Corpus:
    rows: tuple[Row, ...]
    phrases: tuple[Phrase, ...] = ()
    # Other archives' text, from which only names are learnt.
    uncoded: tuple[Description, ...] = ()

    def subset(self, rows: Iterable[Row]) -> "Corpus":
        return Corpus(tuple(rows), self.phrases, self.uncoded)


def read_csv(path: Path, required: tuple[str, ...]) -> Iterator[Record]:
    """Read a comma-separated UTF-8 file."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, restval="")
            if missing := [name for name in required if name not in (reader.fieldnames or ())]:
                raise ModelError(f"{path.name} has no column named {', '.join(missing)}.")
            yield from reader
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise ModelError(f"{path} cannot be read: {error}") from error


def read_corpus(path: Path | str, read_records: RecordReader = read_csv) -> Corpus:
    """Read coded descriptions, and the coded phrases when they lie beside them."""
    path = Path(path)
    records = read_records(path, ("text", "codes"))
    rows = tuple(_row(record, number, path) for number, record in enumerate(records, 1))
    if not rows:
        raise ModelError(f"{path.name} holds no descriptions.")
    seen: set[str] = set()
    for row in rows:
        if row.id in seen:
            raise ModelError(f"{path.name} uses the id {row.id} more than once.")
        seen.add(row.id)
    phrases_path = path.with_name(PHRASES_FILE)
    if not phrases_path.is_file():
        return Corpus(rows)
    records = read_records(phrases_path, ("code", "text", "count"))
    return Corpus(rows, tuple(_phrase(record) for record in records))


def _row(record: Record, number: int, path: Path) -> Row:
    def cell(name: str) -> str:
        return record.get(name, "").strip()

    identifier = cell("id") or str(number)
    place = f"{path.name}, description {identifier}"
    repeat = cell("repeat").lower()
    if repeat not in ("", "0", "1", "false", "true"):
        raise ModelError(f"{place}: repeat is “{repeat}”. Write 0 or 1.")
    return Row(
        id=identifier,
        fonds=cell("fonds"),
        field=cell("field") or Description("").field,
        text=record["text"],
        codes=frozenset(_code(name, place) for name in cell("codes").split(";") if name.strip()),
        repeat=repeat in ("1", "true"),
        paper_fold=cell("paper_fold"),
        fonds_fold=cell("fonds_fold"),
    )


def _phrase(record: Record) -> Phrase:
    place = f"{PHRASES_FILE}, “{record['text']}”"
    if not record["count"].strip().isdecimal():
        raise ModelError(f"{place}: the count “{record['count']}” is not a whole number.")
    return Phrase(_code(record["code"], place), record["text"], int(record["count"]))


def _code(name: str, place: str) -> str:
    code = _CODE_BY_LOWER_CASE.get(name.strip().lower())
    if code is None:
        raise ModelError(
            f"{place}: “{name.strip()}” is not a code. "
            f"Separate codes with a semicolon and choose from: {', '.join(CODES)}."
        )
    return code
