"""The search audit's parameters, which the paper leaves open."""

from dataclasses import dataclass

MOST_TOP = 200
CLICK_MODELS = {
    "log": "1 / log2(rank + 1)",
    "reciprocal": "1 / rank",
    "equal": "the same for every rank",
}


@dataclass(frozen=True)
class Setting:
    """The rank cut-off, the click model, and the lowest acceptable part of a due share."""

    top: int = 20
    click_model: str = "log"
    threshold: float = 0.8
    permutations: int = 10_000
