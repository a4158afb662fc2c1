"""Group flags into phrases: the same or overlapping words of one description, decided as one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypeVar

# A flag on more characters is on a passage, which would otherwise take in every flag inside it.
LONGEST_PHRASE = 100
# The columns of Flag that grouping reads.
PHRASE_COLUMNS = ("field_id", "revision_id", "fingerprint", "places")


class Located(Protocol):
    """A flag, or a named row with PHRASE_COLUMNS."""

    @property
    def field_id(self) -> int: ...
    @property
    def revision_id(self) -> int: ...
    @property
    def fingerprint(self) -> str: ...
    @property
    def places(self) -> Any: ...


T = TypeVar("T", bound=Located)


def phrases_of(flags: Iterable[T]) -> list[list[T]]:
    """Flags keep their order, within a phrase and among the phrases of a description."""
    by_field: dict[int, list[T]] = defaultdict(list)
    for flag in flags:
        by_field[flag.field_id].append(flag)
    return [phrase for own in by_field.values() for phrase in _connected(own)]


def _connected(flags: list[T]) -> Iterable[list[T]]:
    if len(flags) == 1:
        return [flags]
    parents = list(range(len(flags)))

    def root(number: int) -> int:
        while parents[number] != number:
            number = parents[number]
        return number

    for one, other in _links(flags):
        parents[root(one)] = root(other)
    phrases: dict[int, list[T]] = defaultdict(list)
    for number, flag in enumerate(flags):
        phrases[root(number)].append(flag)
    return phrases.values()


def _links(flags: list[T]) -> Iterator[tuple[int, int]]:
    first_with: dict[str, int] = {}
    # Offsets can be compared only within one version.
    places: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for number, flag in enumerate(flags):
        yield number, first_with.setdefault(flag.fingerprint, number)
        places[flag.revision_id] += [
            (start, end, number) for start, end in flag.places if end - start <= LONGEST_PHRASE
        ]
    for in_version in places.values():
        reached = furthest = 0
        for start, end, number in sorted(in_version):
            if start < reached:
                yield number, furthest
            if end > reached:
                reached, furthest = end, number
