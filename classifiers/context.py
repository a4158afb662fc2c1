"""Judge a partial name by the full names that the rest of the catalogue gives."""

from collections.abc import Iterable, Set
from dataclasses import replace

from classifiers.codes import BIAS_CODES, NAME_CODES
from classifiers.contract import Priority, Span

# These end the key of someone whom the text calls a woman, and of a man's partial name.
WOMAN, MAN = " (woman)", " (man)"


def keys_given(spans: Iterable[Span]) -> set[str]:
    """The keys of these spans' full names."""
    return {span.name_key for span in spans if span.name_key and span.code in NAME_CODES}


def keys_wanted(spans: Iterable[Span]) -> set[str]:
    """The keys of the full names that would explain these spans' flags."""
    return {key for span in spans for key in _explaining(span)}


def in_context(spans: Iterable[Span], above: Set[str], in_fonds: Set[str]) -> list[Span]:
    """`above` has the keys given by a unit and its ancestors, creators and access points included.

    A name given there is taken for the same person's. One elsewhere in the fonds only may be, and
    so may any woman's, since "Mrs Gow" is as likely to be her mother.
    """
    judged = []
    for span in spans:
        keys = _explaining(span)
        if above.isdisjoint(keys) or span.name_key.endswith(WOMAN):
            is_explained = not in_fonds.isdisjoint(keys)
            judged.append(replace(span, priority=Priority.LOW) if is_explained else span)
    return judged


def _explaining(span: Span) -> tuple[str, ...]:
    if not (key := span.name_key) or span.code not in BIAS_CODES:
        return ()
    return (key.removesuffix(MAN),) if key.endswith((WOMAN, MAN)) else (key, key + WOMAN)
