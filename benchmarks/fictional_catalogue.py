"""Writes finding aids of any size: fictional, seeded, and with mostly distinct descriptions."""

import random
from collections.abc import Iterator
from pathlib import Path

FORENAMES = (
    "Agnes Alan Amara Anne Arthur Beatrix Chidi Clara David Edith Elspeth Farid George Grace Henry"
    " Imogen Isaac James Jean John Leila Margaret Mary Mei Nora Owen Priya Robert Thomas William"
).split()
STARTS = "Ab Bal Cor Dun El Fen Gar Hal Ing Kel Lan Mor Nor Pen Ral Sel Tre Wal Wyn Yar".split()
MIDDLES = ["", *"a ber cas der e ham i ling mer o ring sing ter ver wor".split()]
ENDS = "by combe dale field ford gate holt ley more ness ridge shaw stone ton wick worth".split()
FORMS = "Letter Postcard Report Memorandum Notebook Draft Invoice Telegram Sketch Diary".split()
TOPICS = [
    f"{aspect} {subject}"
    for aspect in ("plans for", "the cost of", "repairs to", "a visit to", "the sale of")
    for subject in (
        *("the harbour", "a new school", "the library", "the tin mine", "an exhibition"),
        *("the chapel", "a herd of cattle", "the railway", "the hospital", "a printing press"),
    )
]
JOBS = "surgeon engineer teacher botanist solicitor printer lecturer architect nurse".split()
TITLES = [
    "{form} from {person} to {person2}, {day}",
    "{form} concerning {topic} at {place}, {year}",
    "Minutes of the {place} committee, {day}",
    "Accounts and receipts, {place}, {year}",
    "Plan of {place}, sheet {number}",
]
SCOPES = [
    "{person} writes from {place} about {topic}, and encloses {number} pages of notes.",
    "Concerns {topic}. Includes a list of {number} subscribers at {place}, dated {day}.",
    "Typescript, with corrections in ink, on {topic} at {place} in {year}.",
    "Copy sent to {person}, {job} at {place}, with a reply about {topic}.",
]
FLAGGABLE = [
    "Mentions Mrs John {surname} and her stay at {place} in {year}.",
    "{person} and his wife visited {place} on {day}.",
    "Photograph of two men and a woman standing outside a house at {place}, {year}.",
    "Signed by the chairman of the {place} board, and annotated by Miss {surname}.",
]
HEADINGS = ["<persname>{surname}, {job}</persname>", "<geogname>{place}--History</geogname>"]
BIOGRAPHY = (
    "{person} was born at {place} in {year}. She trained as a {job} and worked for {number} months"
    " with {person2}, who shared her interest in {topic}."
)


class Words(dict[str, object]):
    """Fills each blank of a pattern with a fresh choice."""

    def __init__(self, seed: int, full_length: bool = False) -> None:
        self.random, self.full_length = random.Random(seed), full_length

    def __missing__(self, blank: str) -> object:
        pick, between = self.random.choice, self.random.randint
        if blank in ("surname", "place"):
            return pick(STARTS) + pick(MIDDLES) + pick(ENDS)
        if blank.startswith("person"):
            return f"{pick(FORENAMES)} {self['surname']}"
        if blank == "day":
            return (
                f"{between(1, 28)} {pick(['January', 'March', 'July', 'October'])} {self['year']}"
            )
        if blank in ("year", "number"):
            return between(1780, 1990) if blank == "year" else between(2, 99)
        return pick({"form": FORMS, "topic": TOPICS, "job": JOBS}[blank])

    def one_of(self, patterns: list[str]) -> str:
        return self.random.choice(patterns).format_map(self)


def write_finding_aid(
    path: Path, units: int, series_size: int = 500, seed: int = 0, full_length: bool = False
) -> Path:
    """A fonds of exactly `units` units, in series of `series_size` items.

    At `full_length` there are access points, and notes are as long as in real finding aids: about
    230 characters for scope and content, and 1,300 for a biography.
    """
    with path.open("w", encoding="utf-8") as out:
        out.writelines(_finding_aid(f"FIC{seed}", units, series_size, Words(seed, full_length)))
    return path


def _finding_aid(code: str, units: int, series_size: int, words: Words) -> Iterator[str]:
    title = f"Fictional papers of {words['person']}"
    yield (
        f'<ead xmlns="urn:isbn:1-931666-22-9"><eadheader><eadid>{code}</eadid><filedesc><titlestmt>'
        f"<titleproper>{title}</titleproper></titlestmt></filedesc></eadheader>\n"
        f'<archdesc level="fonds">{_did(code, title, words)}<dsc>\n'
    )
    for series, first in enumerate(range(1, units, series_size + 1), 1):
        did = _did(f"{code}/{series}", f"Papers from {words['place']}", words)
        yield f'<c level="series">{did}\n'
        for item in range(1, min(series_size + 1, units - first)):
            did = _did(f"{code}/{series}/{item}", words.one_of(TITLES), words)
            yield f'<c level="item">{did}{_notes(words)}</c>\n'
        yield "</c>\n"
    yield "</dsc></archdesc></ead>\n"


def _did(code: str, title: str, words: Words) -> str:
    return (
        f"<did><unitid>{code}</unitid><unittitle>{title}</unittitle>"
        f"<unitdate>{words['year']}</unitdate></did>"
    )


def _notes(words: Words) -> str:
    """Six items in ten have a scope note, one in eight flaggable words, one in 50 a biography."""
    draw = words.random.random()
    scope, life = (words.random.randint(1, n) for n in (4, 16)) if words.full_length else (1, 1)
    sentences = [words.one_of(SCOPES) for _ in range(scope)] if draw < 0.6 else []
    if draw < 0.125:
        sentences.append(words.one_of(FLAGGABLE))
    notes = f"<scopecontent><p>{' '.join(sentences)}</p></scopecontent>" if sentences else ""
    if draw > 0.98:
        biography = " ".join(BIOGRAPHY.format_map(words) for _ in range(life))
        notes += f"<bioghist><p>{biography}</p></bioghist>"
    if words.full_length and words.random.random() < 0.185:
        notes += f"<controlaccess>{words.one_of(HEADINGS)}</controlaccess>"
    return notes
