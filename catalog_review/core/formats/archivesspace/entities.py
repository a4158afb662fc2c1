"""Character references, which ArchivesSpace's export may escape a second time."""

import html
import re
from collections.abc import Container
from html.entities import html5

REFERENCE = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});", re.ASCII)


def character_of(reference: str) -> str:
    """The one character that a reference stands for, or "" if it is no such reference."""
    if not (found := REFERENCE.fullmatch(reference)):
        return ""
    name = found[1]
    character = html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", "")
    return character if len(character) == 1 and (character >= " " or character in "\t\n\r") else ""


def decoded(text: str, only: Container[str] | None = None) -> str:
    """Turn references into their characters: all of them, or `only` some."""

    def decode(found: re.Match[str]) -> str:
        return ((only is None or found[0] in only) and character_of(found[0])) or found[0]

    return REFERENCE.sub(decode, text)
