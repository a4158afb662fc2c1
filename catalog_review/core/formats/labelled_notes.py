"""Notes for which a format has no element go in a general one, under a label that reads back."""

from .elements import ELEMENTS, OTHER

_LABELS = {f"{label}: ": element for element, label in ELEMENTS.items() if element != OTHER}


def with_label(element: str, text: str) -> str:
    return f"{ELEMENTS[element]}: {text}"


def split_label(text: str) -> tuple[str, str] | None:
    """Return the element that a note's label names, and the text after the label."""
    label, colon, rest = text.partition(": ")
    element = _LABELS.get(label + colon)
    return (element, rest) if element else None
