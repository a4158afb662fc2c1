"""Tell wording that can replace a term from advice about it."""

import re
from collections.abc import Sequence

_LONGEST_WORDING = 7
_NOTHING = re.compile(r"\W*(?:n/?a|none|nil|tb[acd])?\W*", re.IGNORECASE)
_SEVERAL = re.compile(r"[,;/|]|\s(?:or|oder|ou|oppure)\s")
_NOT_WORDING = re.compile(
    r"[.!?:()\[\]“”\"…]|^(?:use|avoid|consider|see|do not|don[’']t|never|be|specify|check|keep"
    r"|retain|remove|delete|omit|add|ask|name (?:the|of)|give|say|prefer|replace|depends|only|no"
    r"|not|if|when|where|gebruik|vermijd|wees|nicht|nur|nutzen|verwenden|vermeiden|utiliser|à"
    r"|éviter|préférer|usare|evitare|preferire|da)\s"
    r"|(?<!-)\b(?:caution|context|avoid|omit|remove|term(?:s|es?|in[ei]|en)?|begriffe?)\b",
    re.IGNORECASE,
)


def wording_and_advice(suggestions: Sequence[str]) -> tuple[str, list[str]]:
    """Wording becomes a button that changes a description, so it must be the only one offered."""
    given = [text for text in dict.fromkeys(suggestions) if not _NOTHING.fullmatch(text)]
    options: list[str] = []
    advice = []
    for text in given:
        parts = [part.strip() for part in _SEVERAL.split(_unquoted(text)) if part.strip()]
        if all(map(_is_wording, parts)):
            options.append(_unquoted(text))
        else:
            advice.append(text)
    if len(options) == 1 and not _SEVERAL.search(options[0]):
        return options[0], advice
    listed = "; ".join(option.replace("|", "; ") for option in options)
    return "", [f"Possible wording: {listed}.", *advice] if options else advice


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"[“\"‘'][^“”\"‘]+[”\"’']", text) else text


def _is_wording(text: str) -> bool:
    return len(text.split()) <= _LONGEST_WORDING and not _NOT_WORDING.search(text)
