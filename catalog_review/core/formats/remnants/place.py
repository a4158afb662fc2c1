"""A place in a file, and the search that finds something there."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Hit = TypeVar("Hit")
Search = Callable[[str], Hit | None]


@dataclass(frozen=True, slots=True)
class Place:
    # In numbers and fixed words, such as "line 12".
    where: str
    # What the file calls it. These are the file's own words, so they may be the ones looked for.
    names: tuple[str, ...] = ()
