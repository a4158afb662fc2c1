"""Numbers with their nouns."""


def count_of(count: int, singular: str, plural: str = "") -> str:
    """“1 woman”, “0 units” or “1,200 units”."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
