"""What a random sample says about all the descriptions that it was drawn from."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

# Each tail of a 95% interval.
TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    found: int
    read: int
    total: int

    @property
    def count(self) -> int:
        return round(self.total * self.found / self.read)

    @cached_property
    def interval(self) -> tuple[int, int]:
        """The exact hypergeometric interval, so reading all of a small fonds leaves no doubt."""
        # scipy.stats takes a second to import, which every command would otherwise pay.
        from scipy.stats import hypergeom

        def is_enough(count: int) -> bool:
            return hypergeom.sf(self.found - 1, self.total, count, self.read) > TAIL

        def is_too_many(count: int) -> bool:
            return hypergeom.cdf(self.found, self.total, count, self.read) <= TAIL

        possible = range(self.found, self.total - (self.read - self.found) + 1)
        low = bisect_left(possible, True, key=is_enough)
        return possible[low], possible[bisect_left(possible, True, key=is_too_many) - 1]
