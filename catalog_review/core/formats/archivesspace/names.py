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
    if (kind := name.get("jsonmodel_type")) not in _ADDITIONS:
        raise Rejected("The name of a piece of software is not sent.")
    check_length(text, LONGEST_HEADING)
    old, had_dates = name.get("sort_name", ""), bool(name.get("dates"))
    # Versions differ in how they join the parts. One may add the agent's dates of existence.
    generated = _sort_name(name)
    is_understood = old.startswith(generated)
    added = old.removeprefix(generated) if is_understood else ""
    parts = _parts(name, text.removesuffix(added) or text)
    for key in (*_ADDITIONS[kind], "rest_of_name"):
        name.pop(key, None)
    name.update(parts, sort_name=text)
    if name.get("dates"):
        added = ""
    elif had_dates and agent.get("dates_of_existence"):
        is_understood = False
    if not is_understood or _sort_name(name) + added != text:
        name["sort_name_auto_generate"] = False
    return [
        (_LABELS.get(key) or key.replace("_", " ").capitalize(), value)
        for key, value in parts.items()
        if key != "name_order"
    ]


def _sort_name(name: Json) -> str:
    main, rest = name.get("primary_name") or name.get("family_name", ""), name.get("rest_of_name")
    if rest:
        main = f"{rest} {main}" if name.get("name_order") == "direct" else f"{main}, {rest}"
    additions = _ADDITIONS[name["jsonmodel_type"]].items()
    return main + "".join(form.format(name[key]) for key, form in additions if name.get(key))


def _parts(name: Json, text: str) -> dict[str, str]:
    kind, additions = name["jsonmodel_type"], dict[str, str]()
    for key, form in reversed(_ADDITIONS[kind].items()):
        value = name.get(key, "")
        if not (value and text.endswith(form.format(value))):
            found = _NEW_VALUES[key].search(text) if key in _NEW_VALUES else None
            value = found[1] if found and found[1] != name.get("fuller_form") else ""
        if value and (shorter := text.removesuffix(form.format(value))):
            text, additions = shorter, {key: value} | additions
    if kind != "name_person":
        return {"family_name" if kind == "name_family" else "primary_name": text} | additions
    primary, _, rest = text.partition(", ")
    order = "inverted" if rest else name.get("name_order", "inverted")
    if order == "direct":
        primary = name["primary_name"]
        if not f" {text}".endswith(f" {primary}"):
            primary = text.split()[-1]
        rest = text.removesuffix(primary).strip()
    main = {"name_order": order, "primary_name": primary} | ({"rest_of_name": rest} if rest else {})
    return main | additions
