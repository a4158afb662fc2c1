"""Where a source marks up a person (P) or a body, place or work (O): "P0-12 O20-26"."""

from collections.abc import Iterable, Iterator

from classifiers.contract import Markup

_REACH = 20_000


def placed(names: Iterable[tuple[str, bool]], text: str) -> str:
    """Each name's wording and whether it is a person's, in the order of the text."""
    places, at = [], 0
    for wording, is_person in names:
        # Looking a little way only keeps a long text from being read once for every name.
        if wording and (start := text.find(wording, at, at + _REACH)) >= 0:
            at = start + len(wording)
            places.append(f"{'P' if is_person else 'O'}{start}-{at}")
    return " ".join(places)


def places_in(markup: str) -> Iterator[Markup]:
    for place in markup.split():
        start, _, end = place[1:].partition("-")
        yield Markup(int(start), int(end), place[0] == "P")


def carried(markup: str, before: str, after: str) -> str:
    """The markup of a revised text. It stays with the words that are unchanged."""
    return placed(((before[start:end], sort) for start, end, sort in places_in(markup)), after)
