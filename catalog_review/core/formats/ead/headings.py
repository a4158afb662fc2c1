"""Read and write the type, authority and parts of EAD's access points and creators."""

from collections.abc import Collection
from xml.sax.saxutils import quoteattr

from ..headings import SUBDIVISION, Authority
from ..markup.attributes import follow_words
from ..markup.editor import Editor
from ..markup.flow import Passage, text_of
from ..markup.nodes import Node
from ..markup.revision import inline_markup, revise
from ..meaning import content_words
from ..records import FieldRecord
from .vocabulary import DIALECT, NAMES, separator_before, starts_subdivision

_TAGS = {
    "subject": "subject",
    "person": "persname",
    "family": "famname",
    "body": "corpname",
    "name": "name",
    "place": "geogname",
    "genre": "genreform",
    "work": "title",
}
_TYPES = {tag: kind for kind, tag in _TAGS.items()}
_CLAIMS = ("source", "authfilenumber", "identifier")
# The schema does not allow these with nothing but a heading in them.
_HOLDERS = ("controlaccess", "descgrp", "admininfo", "add")


def authority_of(passage: Passage) -> Authority:
    if not (node := _named(passage)):
        return Authority("name")
    uri = node.get("authfilenumber") or node.get("identifier")
    return Authority(_TYPES.get(node.name, "subject"), node.get("source"), uri)


def _named(passage: Passage) -> Node | None:
    """The element that is the heading. A creator may be plain words, or several names."""
    if passage.element == "subject":
        return passage.node
    names = [node for node in passage.node.elements() if not passage.skips(node)]
    is_one_name = len(names) == 1 and names[0].name in NAMES and DIALECT.is_wrapper(passage.node)
    return names[0] if is_one_name else None


def revise_heading(
    passage: Passage, text: str, authority: Authority | None, is_ead3: bool, editor: Editor
) -> None:
    """Without an authority, what was claimed of the old words goes with them."""
    node = _named(passage) if authority else None
    # They are set below, so the revision must not see them.
    claims = {name: node.attributes.pop(name) for name in _CLAIMS if node and node.get(name)}
    if _needs_parts(passage, text):
        _revise_parts(passage, text, editor)
    else:
        revise(passage, text, DIALECT, editor)
    if node and authority:
        node.attributes.update(claims)
        wanted = dict.fromkeys(_CLAIMS) | _attributes(authority, is_ead3)
        for name, value in wanted.items():
            editor.put_attribute(node, name, value)
    # The Library of Congress puts a catalogue search for the heading here.
    lost = content_words(passage.text) - content_words(text)
    if lost & content_words(passage.node.get("altrender")):
        editor.set_attribute(passage.node, "altrender", None)


def _attributes(authority: Authority, is_ead3: bool) -> dict[str, str]:
    given = {
        "source": authority.source,
        "identifier" if is_ead3 else "authfilenumber": authority.uri,
    }
    return {name: value for name, value in given.items() if value}


def _groups(passage: Passage) -> list[list[Node]]:
    """EAD3's parts: those of the main heading, then those of each subdivision."""
    groups: list[list[Node]] = []
    for part in passage.node.elements("part"):
        if not passage.skips(part) and part.text():
            if not groups or separator_before(part) == SUBDIVISION:
                groups.append([])
            groups[-1].append(part)
    return groups


def _needs_parts(passage: Passage, text: str) -> bool:
    if passage.element != "subject" or not DIALECT.is_wrapper(passage.node):
        return False
    groups = _groups(passage)
    is_several = len(groups) > 1 or (passage.node.name not in NAMES and sum(map(len, groups)) > 1)
    gains_subdivision = SUBDIVISION in text and SUBDIVISION not in passage.text
    return bool(groups) and (is_several or gains_subdivision)


def _segments(text: str) -> list[str]:
    """Split only where separate parts would be read back as the same text."""
    segments: list[str] = []
    for words in text.split(SUBDIVISION):
        if segments and not starts_subdivision(segments[-1], words):
            segments[-1] += SUBDIVISION + words
        else:
            segments.append(words)
    return segments


def _revise_parts(passage: Passage, text: str, editor: Editor) -> None:
    """The parts at either end that keep their words also keep their markup."""
    node, groups, new = passage.node, _groups(passage), _segments(text)
    literal = [editor.is_literal(part) for group in groups for part in group]
    if not all(literal):
        return
    old = [" ".join(text_of(part, DIALECT, passage.skips) for part in group) for group in groups]
    start = end = 0
    while start < min(len(old), len(new)) and old[start] == new[start]:
        start += 1
    while end < min(len(old), len(new)) - max(start, 1) and old[-1 - end] == new[-1 - end]:
        end += 1
    gone, gained = groups[start : len(old) - end], new[start : len(new) - end]
    anchor = (gone or groups[:start])[-1][-1]
    for number, words in enumerate(gained):
        # One part in place of one is of the same kind.
        like = gone[number] if len(gone) == len(gained) else []
        kind = like[0].get("localtype") if len(like) == 1 else ""
        kind = kind or _subdivision_type(node.name, start + number)
        editor.insert_after(anchor, _part(words, kind, node, editor))
    for part in (part for group in gone for part in group):
        editor.remove_line(part)
    follow_words(node, passage.text, text, editor)


def _subdivision_type(tag: str, place: int) -> str:
    """Only its type tells a name's subdivision from another part of the name."""
    return "topical" if place and (tag in NAMES or tag == "title") else ""


def _part(words: str, kind: str, beside: Node, editor: Editor) -> str:
    attribute = f" localtype={quoteattr(kind)}" if kind else ""
    content = inline_markup(words, DIALECT, beside, editor)
    return f"<{beside.prefix}part{attribute}>{content}</{beside.prefix}part>"


def remove_headings(nodes: Collection[Node], editor: Editor) -> None:
    gone = set(nodes)
    for node in nodes:
        for holder in node.ancestors():
            left = (child for child in holder.elements() if child not in gone)
            if holder.name not in _HOLDERS or any(child.name != "head" for child in left):
                break
            gone.add(holder)
    for node in gone:
        if node.parent not in gone:
            editor.remove_line(node)


def heading_markup(new: FieldRecord, unit: Node, is_ead3: bool, editor: Editor) -> str:
    authority = new.authority or Authority("subject")
    tag = _TAGS[authority.type]
    content = inline_markup(new.text, DIALECT, unit, editor)
    if is_ead3:
        content = "".join(
            _part(words, _subdivision_type(tag, place), unit, editor)
            for place, words in enumerate(_segments(new.text))
        )
    attributes = _attributes(authority, is_ead3).items()
    spelled = "".join(f" {name}={quoteattr(value)}" for name, value in attributes)
    return f"<{unit.prefix}{tag}{spelled}>{content}</{unit.prefix}{tag}>"


def neighbour_for(new: FieldRecord, staying: list[Passage]) -> Node | None:
    """The last public heading of its type. Finding aids often group their headings so."""
    tag = _TAGS[new.authority.type] if new.authority and not new.internal else None
    like = [
        p.node
        for p in staying
        if p.element == new.element and p.node.name == tag and not p.internal
    ]
    return like[-1] if like else None
