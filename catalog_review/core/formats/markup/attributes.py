"""Update or remove an element's attributes when its words change."""

from ..copies import carried
from ..meaning import words_of
from ..text import one_line
from .editor import Editor
from .nodes import Node

_AUTHORITY = ("source", "authfilenumber", "identifier", "xsi:type")
_NORMAL_FORMS = ("normal", "standarddate")
_COPIES = ("title", "linktitle")
# They say nothing about what the words are.
_NEUTRAL = ("id", "audience", "lang", "xml:lang")


def follow_words(node: Node, old: str, new: str, editor: Editor) -> None:
    """Bring copies of the words along, and drop what was claimed only of the old words."""
    if not node.attributes or old == new:
        return
    if new:
        follow_copies(node, old, new, editor)
    if _folded(old) == _folded(new):
        return
    is_same_heading = False
    for name in filter(node.get, _NORMAL_FORMS):
        normal = node.get(name)
        known, before, after = (set(_folded(text)) for text in (normal, old, new))
        if after and after <= known and known.isdisjoint(before - after):
            # The words now agree with the form that the authority gave.
            is_same_heading = True
        else:
            editor.set_attribute(node, name, _normal_form(normal, old, new))
    for name in () if is_same_heading else filter(node.get, _AUTHORITY):
        if (name, node.get(name)) != ("source", "local"):
            editor.set_attribute(node, name, None)


def follow_copies(node: Node, old: str, new: str, editor: Editor) -> None:
    for name, value in node.attributes.items():
        if name.rpartition(":")[2] in _COPIES and one_line(value) == one_line(old):
            editor.set_attribute(node, name, one_line(new))


def generalise(node: Node, name: str, editor: Editor) -> None:
    """Make an element one that claims nothing about its words."""
    editor.rename(node, name)
    for attribute in node.attributes:
        if attribute not in _NEUTRAL and not attribute.startswith("xmlns"):
            editor.set_attribute(node, attribute, None)


def _normal_form(normal: str, old: str, new: str) -> str | None:
    """Return the new normal form if the old one was the words, as they stand or surname first."""
    forms = [(old, new)]
    surname = " " + normal.partition(",")[0]
    if old.endswith(surname) and new.endswith(surname):
        was, now = (f"{surname[1:]}, {name.removesuffix(surname)}" for name in (old, new))
        forms.append((was, now))
    for was, now in forms if new and not old[0].isdigit() else ():
        if normal.startswith(was) and (reworded := carried(normal, was, now)) != normal:
            return reworded
    return None


def _folded(text: str) -> list[str]:
    return words_of(text.casefold())
