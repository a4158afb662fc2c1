"""Write revisions, new notes and a revision entry into finding aids."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape

from ..elements import ELEMENTS, OTHER
from ..fields import added, check_all_found, revised
from ..markup.editor import Editor, rewrite
from ..markup.flow import Passage
from ..markup.nodes import Node
from ..markup.revision import inline_markup, revise
from ..records import Edits, FieldRecord, UnitEdit
from ..text import PARAGRAPH, clean_text, one_line
from .copying import TitleCopies
from .facts import header_of, public_parts
from .headings import heading_markup, neighbour_for, remove_headings, revise_heading
from .passages import passages_of
from .reader import is_unit, top_of
from .vocabulary import DIALECT, IDENTITY, NOTES, TYPED_NOTES, UNIT_FACTS, UNITS, is_internal

_TAGS = {element: tag for tag, element in reversed((IDENTITY | NOTES).items())}
# EAD 1.0 allows these only inside a wrapper.
_EAD1_WRAPPERS = {
    "admininfo": "custodhist acqinfo appraisal accruals accessrestrict userestrict "
    "altformavail processinfo",
    "add": "otherfindaid relatedmaterial bibliography",
}


def write(path: Path, edits: Edits, out: IO[bytes]) -> None:
    def plan(nodes: Iterator[Node], editor: Editor) -> None:
        found, tops, copies = [], set(), TitleCopies(edits, editor)
        for unit in nodes:
            if not is_unit(unit):
                continue
            copies.revise_copies(unit)
            if unit.index in edits.units and (top := top_of(unit)):
                found.append(unit.index)
                if _edit(unit, edits.units[unit.index], top, editor):
                    tops.add(top)
        check_all_found(edits.units, found)
        for top in tops:
            if header := header_of(top):
                _record_revision(header, edits, editor)

    rewrite(path, out, UNITS, plan)


def _edit(unit: Node, edit: UnitEdit, top: Node, editor: Editor) -> bool:
    passages, version = passages_of(unit), _version(top)
    changes, removed = list(revised(passages, edit)), []
    for passage, text, authority in changes:
        if passage.element == "subject" and not text:
            removed.append(passage.node)
        elif passage.element == "subject" or authority:
            revise_heading(passage, text, authority, version == 3, editor)
        else:
            _revise(passage, text, editor)
    remove_headings(removed, editor)
    staying = [passage for passage in passages if passage.node not in removed]
    additions = list(added(edit))
    for addition in additions:
        markup = _markup(addition, unit, version, editor)
        if neighbour := neighbour_for(addition, staying):
            editor.insert_after(neighbour, heading_markup(addition, unit, version == 3, editor))
        elif addition.element in IDENTITY.values() and (did := unit.find("did")):
            editor.append(did, markup)
        elif anchors := [child for child in unit.elements() if not _heads_components(child)]:
            editor.insert_after(anchors[-1], markup)
        else:
            editor.append(unit, markup)
    return bool(changes or additions)


def _revise(passage: Passage, text: str, editor: Editor) -> None:
    """A date that a title no longer has is still the unit's date, so it moves out beside it."""
    if passage.element == OTHER:
        revise(passage, text, DIALECT, editor)
        return
    lineage = [passage.node, *passage.node.ancestors()]
    outer = next((node for node, above in pairwise(lineage) if above.name == "did"), None)
    is_read = outer and not any(map(is_internal, lineage[: lineage.index(outer) + 1]))
    facts = list(public_parts(passage.node, *UNIT_FACTS)) if is_read else []
    if not revise(passage, text, DIALECT, editor, facts) and outer:
        end = editor.end_of(outer)
        for fact in filter(editor.is_literal, facts):
            editor.replace(end, end, editor.indent_of(outer))
            editor.move(fact, end)


def _heads_components(node: Node) -> bool:
    return node.name == "thead" or (
        node.name == "dsc" and all(p.element == OTHER for p in passages_of(node))
    )


def _version(top: Node) -> int:
    header = header_of(top)
    if header and header.name == "control":
        return 3
    document = list(top.ancestors())[-1]
    return 1 if "Version 1.0" in document.get("doctype") else 2002


def _markup(addition: FieldRecord, unit: Node, version: int, editor: Editor) -> str:
    def wrap(name: str, content: str, attributes: str = "") -> str:
        return f"<{unit.prefix}{name}{attributes}>{content}</{unit.prefix}{name}>"

    def inline(text: str) -> str:
        return inline_markup(text, DIALECT, unit, editor)

    element = addition.element
    audience = ' audience="internal"' if addition.internal else ""
    as_part = wrap("part", inline(addition.text)) if version == 3 else inline(addition.text)
    if element == "subject":
        return wrap("controlaccess", heading_markup(addition, unit, version == 3, editor), audience)
    if element == "creator":
        return wrap("origination", wrap("name", as_part), audience)
    if element in IDENTITY.values():
        return wrap(_TAGS[element], inline(addition.text), audience)
    paragraphs = "".join(wrap("p", inline(part)) for part in addition.text.split(PARAGRAPH))
    if element in TYPED_NOTES:
        kind = f' {"localtype" if version == 3 else "type"}="{element}"'
        return wrap("odd", wrap("head", ELEMENTS[element]) + paragraphs, kind + audience)
    note = wrap(_TAGS[element], paragraphs, audience)
    for wrapper, tags in _EAD1_WRAPPERS.items():
        if version == 1 and _TAGS[element] in tags.split():
            return wrap(wrapper, note)
    return note


def _record_revision(header: Node, edits: Edits, editor: Editor) -> None:
    p = header.prefix
    day = f"{edits.revised_on:%Y-%m-%d}"
    summary = escape(one_line(clean_text(edits.summary)))
    if header.name == "control":
        event = (
            f'<{p}maintenanceevent><{p}eventtype value="revised"/>'
            f'<{p}eventdatetime standarddatetime="{day}">{day}</{p}eventdatetime>'
            f'<{p}agenttype value="machine"/><{p}agent>Catalog Review</{p}agent>'
            f"<{p}eventdescription>{summary}</{p}eventdescription></{p}maintenanceevent>"
        )
        if history := header.find("maintenancehistory"):
            editor.append(history, event)
        else:
            editor.append(header, f"<{p}maintenancehistory>{event}</{p}maintenancehistory>")
        return
    date = f'<{p}date normal="{day}">{day}</{p}date>'
    change = f"<{p}change>{date}<{p}item>{summary}</{p}item></{p}change>"
    if listed := header.find("revisiondesc", "list"):
        item = f"<{p}item>{date}: {summary}</{p}item>"
        if listed.find("defitem"):
            item = (
                f"<{p}defitem><{p}label>{day}</{p}label><{p}item>{summary}</{p}item></{p}defitem>"
            )
        editor.append(listed, item)
    elif revisions := header.find("revisiondesc"):
        editor.append(revisions, change)
    else:
        editor.append(header, f"<{p}revisiondesc>{change}</{p}revisiondesc>")
