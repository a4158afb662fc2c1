"""The parts of a finding aid that are none of ISAD(G)'s elements, read under their own labels."""

from collections.abc import Iterator
from functools import lru_cache

from ..languages import language_codes
from ..markup.embedded import plain
from ..markup.flow import Passage, text_of
from ..markup.nodes import Node
from ..markup.unknown import other_passage, other_passages
from ..meaning import words_of
from ..other_text import is_prose, label_of
from ..text import one_line
from .vocabulary import (
    DIALECT,
    IDENTITY,
    LESSER_NOTES,
    NOTES,
    is_heading,
    is_heading_or_internal,
    is_internal,
)

CITATION = "Preferred Citation"
_LABELS = {
    "prefercite": CITATION,
    "langmaterial": "Language of Materials",
    "physloc": "Physical Location",
    "titleproper": "Finding Aid Title",
    "subtitle": "Finding Aid Subtitle",
    "notestmt": "Finding Aid Note",
    "div": "Front Matter",
    "head": "Heading",
    "resource": "Digital Object",
    "runner": "Running Header",
}
# The parts of a header that describe the material, and those that hold them.
_IN_HEADER = frozenset({"titleproper", "subtitle", "notestmt", "div"})
_HEADER_GROUPS = frozenset(
    {"eadheader", "control", "filedesc", "titlestmt", "frontmatter", "titlepage"}
)
# A heading or title that has only these words says nothing about the material.
_STOCK = frozenset({*NOTES, *IDENTITY, *LESSER_NOTES, *_LABELS, "dimensions", "physfacet"}).union(
    """a about access accruals acquisition added additional administrative agency aid aids
    alternate alternative an and appraisal archival archive archives arrangement at author available
    bibliography biographical biography box by characteristics chronology citation cited collection
    collections conditions contact container content contents context contributors controlled copies
    copyright corporate creator custodial description descriptions descriptive detailed entries
    existence extent families family file finding folder for form format formats forms general genre
    geographic governing guide headings historical history immediate in index information
    introduction inventory item items language languages legal library list listing location
    manuscript material materials name names note notes occupations of on organization organizations
    originals other overview ownership papers people personal persons physical places plan points
    preferred preliminary processing provenance publication publications record records register
    related reproduction requirements restrictions rights rules conventions scope search selected
    separated series sketch source sources statement status subject subjects summary technical terms
    the title titles to topics transfers use user warning advisory works
    accès archives commentaire communicabilité conditions contenu d de des du en entrée et fonds
    informations instrument inventaire l la le les modalités présentation recherche répertoire sur
    beschrijving het inleiding inventaris onderwerpen openbaarheid ordening overzicht titel van
    benutzung bestand der einleitung findbuch inhalt und vorwort zitierweise""".split()
)


def passages_in(node: Node, internal: bool, unread: list[Node]) -> Iterator[Passage]:
    """An internal part of a public element is a field of its own."""
    internal = internal or is_internal(node)
    if node.name not in _LABELS:
        yield from other_passages(node, label_of(node.name), DIALECT, unread, internal)
        return
    yield from _labelled(node, _LABELS[node.name], internal, unread)


def _labelled(node: Node, label: str, internal: bool, unread: list[Node]) -> Iterator[Passage]:
    skips = is_heading if internal else is_heading_or_internal
    if is_prose(text := text_of(node, DIALECT, skips)):
        passage = other_passage(node, label, text, internal)
        passage.skips = skips
        yield passage
    elif text:
        unread.append(node)
    for part in _skipped(node, internal):
        if is_heading(part):
            yield from heading(part, internal, unread)
        else:
            yield from _labelled(part, label, True, unread)


def _skipped(node: Node, internal: bool) -> Iterator[Node]:
    for part in node.elements():
        if is_heading(part) or (not internal and is_internal(part)):
            yield part
        else:
            yield from _skipped(part, internal)


def heading(head: Node, internal: bool, unread: list[Node]) -> Iterator[Passage]:
    """Most headings only say what kind of note follows. Some name a person or a series."""
    text = head.text()
    if text.endswith(":") or not own_words(text):
        unread.append(head)
    else:
        yield from passages_in(head, internal, unread)


def language_note(node: Node, internal: bool, unread: list[Node]) -> Iterator[Passage]:
    """The names of languages alone are facts about the unit."""
    internal = internal or is_internal(node)
    label = _LABELS[node.name]
    if not node.has_own_text:
        for note in node.descendants("descriptivenote"):
            is_hidden = internal or any(map(is_internal, note.up_to(node)))
            yield from _labelled(note, label, is_hidden, unread)
        return
    own = " ".join(child for child in node.children if isinstance(child, str))
    if any(not language_codes(word) or len(word) < 4 for word in own_words(own)):
        yield from _labelled(node, label, internal, unread)
    elif _STOCK.intersection(words_of(own.casefold())):
        unread.append(node)


def link_titles(links: list[tuple[Node, bool]], known: list[Passage]) -> Iterator[Passage]:
    """The titles of digital objects, but for those that only repeat one of the unit's fields."""
    said = " ".join(passage.text for passage in known).replace("\n", " ")
    for node, internal in links:
        for name, value in node.attributes.items():
            if name.rpartition(":")[2] in ("title", "linktitle"):
                text = one_line(plain(value))
                if text not in said and is_prose(text):
                    passage = other_passage(node, "Digital Object Title", text, internal)
                    passage.attribute = name
                    yield passage


def loose_text(group: Node, internal: bool, unread: list[Node]) -> Iterator[Passage]:
    """Words that stand between the elements, where the schema allows none."""
    if is_prose(text := text_of(group, DIALECT, lambda _: True)):
        passage = other_passage(group, f"Text in {group.name}", text, internal)
        passage.skips = lambda _: True
        yield passage
    elif text.strip(" .,;:"):
        unread.append(group)


def front_passages(ead: Node, titles: list[str], unread: list[Node]) -> Iterator[Passage]:
    """The header and the front matter. A title there counts only if it has words of its own."""
    said = {word for title in titles for word in own_words(title)}

    def walk(group: Node, internal: bool) -> Iterator[Passage]:
        for node in group.elements():
            is_title = node.name in ("titleproper", "subtitle")
            words = own_words(text_of(node, DIALECT, _is_number)) if is_title else frozenset()
            if node.name in _HEADER_GROUPS:
                yield from walk(node, internal or is_internal(node))
            elif node.name in _IN_HEADER and not (is_title and words <= said):
                said.update(words)
                yield from passages_in(node, internal, unread)
            else:
                unread.append(node)

    return walk(ead, is_internal(ead))


def _is_number(node: Node) -> bool:
    return node.name in ("num", "date")


@lru_cache(maxsize=1024)
def own_words(text: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, words_of(text.casefold()))) - _STOCK
