"""Merge biographies into one for each person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .words import fold

# Two people can have the same few words written of them, but not this many characters.
OPENING = 200


@dataclass(slots=True)
class Biography:
    """What is written about one person. `gender` is WOMEN, MEN or "" for any other or none."""

    text: str
    gender: str
    key: str = ""
    name: str = ""
    occupation: str = ""
    field: str = ""
    unit: int | None = None


def one_per_person(biographies: Sequence[Biography]) -> list[Biography]:
    """Join the entries that share an id, a name or a text, so that nobody can be split in two."""
    if not biographies:
        return []
    first_seen: dict[tuple[int, str], int] = {}
    links = [
        (n, first_seen.setdefault((kind, " ".join(value.split()).casefold()), n))
        for n, entry in enumerate(biographies)
        for kind, value in enumerate((entry.key, fold(entry.name), _identifying_text(entry)))
        if value
    ]
    rows, columns = np.array(links).T
    graph = sparse.coo_array((np.ones(len(links)), (rows, columns)), (len(biographies),) * 2)
    people = defaultdict(list)
    for entry, person in zip(biographies, connected_components(graph)[1], strict=True):
        people[person].append(entry)
    return [_joined(entries) for entries in people.values()]


def _identifying_text(entry: Biography) -> str:
    """The opening, which identifies a copy even if its ending differs."""
    told_apart = (entry.key or entry.name) and len(entry.text) < OPENING
    return "" if told_apart else entry.text[:OPENING]


def _joined(entries: list[Biography]) -> Biography:
    genders = {entry.gender for entry in entries} - {""}
    return replace(
        next((entry for entry in entries if entry.occupation), entries[0]),
        text="\n\n".join(dict.fromkeys(entry.text for entry in entries)),
        gender=genders.pop() if len(genders) == 1 else "",
    )
