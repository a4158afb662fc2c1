"""Divide a revised name into the parts from which ArchivesSpace makes its sort name."""

import re

from .headings import LONGEST_HEADING
from .parts import check_length
from .records import Json, Rejected

_COMMA, _BRACKETS = ", {}", " ({})"
# What follows the name proper, in order.
_ADDITIONS = {
    "name_person": {
        **dict.fromkeys(("prefix", "suffix", "title", "number"), _COMMA),
        **{"fuller_form": _BRACKETS, "dates": _COMMA, "qualifier": _BRACKETS},
    },
    "name_family": {"prefix": _COMMA, "dates": _COMMA, "qualifier": _BRACKETS},
    "name_corporate_entity": {
        **dict.fromkeys(("subordinate_name_1", "subordinate_name_2"), ". {}"),
        **{"number": _COMMA, "dates": _COMMA, "qualifier": _BRACKETS, "location": _BRACKETS},
    },
}
_NEW_VALUES = {
    "dates": re.compile(r", ([^,()]*\d{3,4}[^,()]*)\Z"),
    "qualifier": re.compile(r" \(([^()]+)\)\Z"),
}
_LABELS = {"primary_name": "Primary part of name"}


def rename(name: Json, text: str, agent: Json) -> list[tuple[str, str]]:
    """Change one of an agent's names. Returns the label and value of each of its parts."""
    if (kind := _kind(name)) not in _ADDITIONS:
        raise Rejected("The name of a piece of software is not sent.")
    check_length(text, LONGEST_HEADING)
    old = name.get("sort_name", "")
    ending = old.removeprefix(_name_proper(name))
    if 0 < len(ending) < min(len(old), len(text)) and text.endswith(ending):
        # Versions differ in how they join the additions, so those that stay are left as they are.
        kept = {key: name[key] for key in _ADDITIONS[kind] if name.get(key)}
        parts = _proper_parts(name, text.removesuffix(ending)) | kept
        is_generated = True
    else:
        parts = _parts(name, text)
        # Without dates of its own, a name may be given the agent's dates of existence.
        may_gain_dates = "dates" not in parts and agent.get("dates_of_existence")
        is_joined_alike = kind == "name_person" or not parts.keys() & _ADDITIONS[kind]
        is_generated = is_joined_alike and not may_gain_dates
    for key in (*_ADDITIONS[kind], "rest_of_name"):
        name.pop(key, None)
    name.update(parts, sort_name=text)
    if not is_generated:
        name["sort_name_auto_generate"] = False
    return [
        (_LABELS.get(key) or key.replace("_", " ").capitalize(), value)
        for key, value in parts.items()
        if key != "name_order"
    ]


def _kind(name: Json) -> str:
    return name.get("jsonmodel_type", "").removeprefix("parallel_")


def _name_proper(name: Json) -> str:
    main, rest = name.get("primary_name") or name.get("family_name", ""), name.get("rest_of_name")
    if not rest:
        return main
    return f"{rest} {main}" if name.get("name_order") == "direct" else f"{main}, {rest}"


def _parts(name: Json, text: str) -> dict[str, str]:
    kind, additions = _kind(name), dict[str, str]()
    for key, form in reversed(_ADDITIONS[kind].items()):
        value = name.get(key, "")
        if not (value and text.endswith(form.format(value))):
            found = _NEW_VALUES[key].search(text) if key in _NEW_VALUES else None
            value = found[1] if found and found[1] != name.get("fuller_form") else ""
        if value and (shorter := text.removesuffix(form.format(value))):
            text, additions = shorter, {key: value} | additions
    return _proper_parts(name, text) | additions


def _proper_parts(name: Json, text: str) -> dict[str, str]:
    if (kind := _kind(name)) != "name_person":
        return {"family_name" if kind == "name_family" else "primary_name": text}
    primary, _, rest = text.partition(", ")
    order = "inverted" if rest else name.get("name_order", "inverted")
    if order == "direct":
        primary = name["primary_name"]
        if not f" {text}".endswith(f" {primary}"):
            primary = text.split()[-1]
        rest = text.removesuffix(primary).strip()
    return {"name_order": order, "primary_name": primary} | ({"rest_of_name": rest} if rest else {})
