"""EAD's element names, and the fields that they map to."""

from ..headings import SUBDIVISION
from ..markup.flow import FlowRules
from ..markup.nodes import Node
from ..meaning import MarkupKind

UNITS = frozenset({"archdesc", "c", *(f"c{depth:02}" for depth in range(1, 13))})

# Where two names give one element, the first is the one that is written.
IDENTITY = {
    "unittitle": "title",
    "origination": "creator",
    "physdesc": "extent",
    "physdescstructured": "extent",
    "abstract": "abstract",
}
NOTES = {
    "bioghist": "biography",
    "custodhist": "archival_history",
    "acqinfo": "acquisition",
    "scopecontent": "scope",
    "appraisal": "appraisal",
    "accruals": "accruals",
    "arrangement": "arrangement",
    "organization": "arrangement",
    "fileplan": "arrangement",
    "accessrestrict": "access",
    "legalstatus": "access",
    "userestrict": "reproduction",
    "phystech": "physical",
    "otherfindaid": "finding_aids",
    "originalsloc": "originals",
    "altformavail": "copies",
    "relatedmaterial": "related",
    "separatedmaterial": "related",
    "bibliography": "publication",
    "odd": "note",
    "note": "note",
    "processinfo": "processing",
}
# Notes that are read, but for which there is a better place to write.
LESSER_NOTES = frozenset({"didnote", "daodesc", "descriptivenote", "index", "materialspec"})
# EAD has no elements for these, so they are <odd> with this type.
TYPED_NOTES = frozenset({"content_warning", "context_note", "rules"})

NAMES = frozenset({"persname", "famname", "corpname", "name"})
ACCESS_POINTS = NAMES | {"subject", "geogname", "genreform", "occupation", "function", "title"}
# Elements that only group descriptive elements.
GROUPS = frozenset(
    [
        "did",
        "descgrp",
        "admininfo",
        "add",
        "dsc",
        "controlaccess",
        "physdescset",
        "dao",
        "daogrp",
        "daoloc",
        "daoset",
    ]
)

_LISTS = frozenset(
    [
        "list",
        "chronlist",
        "table",
        "tgroup",
        "thead",
        "tbody",
        "blockquote",
        "eventgrp",
        "address",
        "footnote",
    ]
)
CONTAINERS = frozenset(NOTES) | _LISTS | {"daodesc", "descriptivenote", "index"}

# They say which unit it is, wherever in its <did> they stand.
UNIT_FACTS = frozenset({"unitdate", "unitid", "container", "langmaterial"})
_VALUES = UNIT_FACTS.union(
    "date datesingle fromdate todate num quantity dimensions abbr expan".split()
)
_NAMED = ACCESS_POINTS.union(
    "part language repository origination unittitle bibseries edition imprint publisher".split()
)
_PHRASES = frozenset({"extent", "physfacet", "quote", "foreign"})
# Their words may go, but nobody has asked for their targets to.
_LINKS = frozenset({"ref", "extref", "archref", "bibref"})

# The types of part that subdivide a name: MARC's codes, and ArchivesSpace's kinds of term.
_SUBDIVISIONS = frozenset(
    "v x y z topical geographic temporal genre_form general chronological form".split()
)


def separator_before(child: Node) -> str:
    """In EAD3, an access point's subdivisions are parts, and so are the parts of a name."""
    heading = child.parent
    if child.name != "part" or not heading or not heading.parent:
        return " "
    is_name = heading.name in NAMES or heading.name == "title"
    if heading.parent.name != "controlaccess" or (is_name and type_of(child) not in _SUBDIVISIONS):
        return " "
    before = next(filter(None, (part.text() for part in reversed(child.earlier()))), "")
    return SUBDIVISION if starts_subdivision(before, child.text()) else " "


def starts_subdivision(before: str, words: str) -> bool:
    """Not if the cataloguer has typed the dashes, or the words are a qualifier."""
    return not before.endswith("--") and not words.startswith(("--", "("))


def _general_name(child: Node) -> str:
    parent = child.parent.name if child.parent else ""
    if child.name == "part":
        return "part"
    if parent == "physdesc":
        return "extent"
    is_listed = parent in ("origination", "indexentry", "namegrp")
    return "name" if is_listed and child.name in ACCESS_POINTS else ""


DIALECT = FlowRules(
    containers=CONTAINERS,
    blocks=_LISTS | {"p", "note"},
    wrappers=ACCESS_POINTS.union(
        [
            "origination",
            "physdesc",
            "physdescstructured",
            "chronitem",
            "chronitemset",
            "defitem",
            "row",
            "listhead",
            "indexentry",
            "namegrp",
            "ptrgrp",
            "daterange",
            "dateset",
            "langmaterial",
            "languageset",
            "repository",
        ]
    ),
    separator=separator_before,
    line_break="lb",
    unbreakable=frozenset({"quantity", "unittype", "language", "script"}),
    repeatable=NAMES | {"p", "item", "part", "extent"},
    set_apart=UNIT_FACTS,
    distinct=ACCESS_POINTS | {"date", "num", "language", "extent", "physfacet", "dimensions"},
    optional=_VALUES | _NAMED | _PHRASES | {"emph"},
    kinds=dict.fromkeys(_VALUES, MarkupKind.VALUE)
    | dict.fromkeys(_NAMED, MarkupKind.NAME)
    | dict.fromkeys(_PHRASES | _LINKS, MarkupKind.PHRASE),
    general_name=_general_name,
)


def is_internal(node: Node) -> bool:
    if "audience" in node.attributes and node.get("audience").lower() == "internal":
        return True
    # Some systems, such as Mnesys, mark staff notes by their type alone.
    return node.name in NOTES and type_of(node).endswith("internal")


def type_of(node: Node) -> str:
    return (node.get("type") or node.get("localtype")).lower()


def is_heading(node: Node) -> bool:
    """A note's heading labels the field and is no part of its text."""
    return node.name == "head" and node.parent is not None and node.parent.name not in _LISTS


def is_heading_or_internal(node: Node) -> bool:
    return is_heading(node) or is_internal(node)
