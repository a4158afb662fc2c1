"""Read the heading that an agent or subject gives, and reword a subject."""

from itertools import chain

from ...text.diff import between, matches
from ..headings import LOCAL, SUBDIVISION, Authority, parts_of, source_code
from .parts import check_length
from .rebasing import comparable
from .records import AGENTS, Json, Rejected, kind_of

LONGEST_HEADING = 255
# The type of a subject's first term, by the type of heading.
TERM_TYPES = {
    "subject": "topical",
    "place": "geographic",
    "genre": "genre_form",
    "work": "uniform_title",
}
_HEADING_TYPES = {term_type: kind for kind, term_type in TERM_TYPES.items()}
# ArchivesSpace refuses a source that is not on its list. Every installation starts with these.
_SUBJECT_SOURCES = {code: code for code in ("aat", "gmgpc", "lcsh", "mesh", "rbgenr", "tgn")}
_NAME_SOURCES = {"lcnaf": "naf", "nad": "nad", "ulan": "ulan"}


def display_name(agent: Json) -> Json:
    """The entry among its names, of which `display_name` is only a copy."""
    names = agent.get("names") or [agent.get("display_name", {})]
    return next((name for name in names if name.get("is_display_name")), names[0])


def names_of(agent: Json) -> list[Json]:
    """With their parallel forms, such as those in another language."""
    names = agent.get("names", ())
    return [form for name in names for form in (name, *name.get("parallel_names", ()))]


def heading_of(record: Json) -> str:
    if "terms" in record:
        return SUBDIVISION.join(term["term"] for term in record["terms"])
    return display_name(record).get("sort_name") or record.get("title", "")


def linked_heading(link: Json) -> str:
    """A link to an agent may add subdivisions of its own."""
    terms = [term["term"] for term in link.get("terms", ())]
    return SUBDIVISION.join([heading_of(link.get("_resolved", {})), *terms])


def authority_of(record: Json) -> Authority:
    if kind := AGENTS.get(kind_of(record["uri"])):
        record = display_name(record)
    else:
        kind = _HEADING_TYPES.get(record["terms"][0].get("term_type"), "subject")
    return Authority(kind, record.get("source", ""), record.get("authority_id", ""))


def spelling(heading: str) -> list[str]:
    """ArchivesSpace's exports choose their own dashes, and may add a final full stop."""
    return [comparable(part).rstrip(".") for part in parts_of(heading)]


def reword_subject(subject: Json, text: str, first_type: str = "topical") -> list[str]:
    """Returns the subdivisions that are new, and so were taken to be topical."""
    old, words = subject.get("terms", []), [part.strip() for part in parts_of(text)]
    if not all(words):
        raise Rejected("The heading has an empty subdivision, which ArchivesSpace cannot hold.")
    kept = matches([term["term"] for term in old], words)
    reworded = (zip(*gap, strict=False) for gap in between(kept, len(old), len(words)))
    types = {new: old[was]["term_type"] for was, new in chain(kept, *reworded)}
    types.setdefault(0, old[0]["term_type"] if old else first_type)
    terms = []
    for number, word in enumerate(words):
        check_length(word, LONGEST_HEADING)
        # Other subjects share a term, so it is given afresh and never edited.
        term = {"jsonmodel_type": "term", "term": word, "term_type": types.get(number, "topical")}
        terms.append(term | {"vocabulary": subject["vocabulary"]})
    subject.update(terms=terms, title=SUBDIVISION.join(words))
    return [word for number, word in enumerate(words) if number not in types]


def claim(holder: Json, authority: Authority | None, is_its_own: bool = False) -> None:
    """Give a subject or name the source and id that hold for its new words.

    `is_its_own` says that ArchivesSpace supplied them, so its list has the source.
    """
    known = _SUBJECT_SOURCES if "terms" in holder else _NAME_SOURCES
    source, identifier = authority[1:] if authority else ("", "")
    holder["source"] = (source if is_its_own else known.get(source_code(source))) or LOCAL
    holder.pop("authority_id", None)
    if identifier:
        holder["authority_id"] = identifier
