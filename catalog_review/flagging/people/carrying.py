"""Relocate the mentions that archivists have worked on after a revision or a new model."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from catalog_review.core.text.diff import SpanMap
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.people.models import NAMELESS, Mention
from catalog_review.flagging.people.names import read_name
from catalog_review.flagging.people.sightings import Sighting

# A name can gain a forename or two and still be the same mention.
MOST_GROWTH = 40


class Carried(NamedTuple):
    # By mention id, where its words now stand. A mention that is absent has lapsed.
    moved: dict[int, Sighting]
    # What was seen besides, each with the mention whose person it shares, if any.
    added: list[tuple[Sighting, Mention | None]]


def carry(mentions: Sequence[Mention], text: str, seen: Sequence[Sighting]) -> Carried:
    """Place one field's worked-on mentions in its present text, whatever the classifier saw."""

    @cache
    def span_map(old: str) -> SpanMap:
        return SpanMap(old, text)

    followed = []
    for mention in sorted(mentions, key=lambda mention: (not mention.current, -mention.pk)):
        if place := span_map(mention.revision.text).follow(mention.start, mention.end, MOST_GROWTH):
            followed.append((mention, _sighting_at(place, mention, text, seen)))

    carried = Carried({}, [])
    taken: list[Sighting] = []
    for mention, now in sorted(followed, key=lambda pair: not _same_words(*pair)):
        if any(map(now.overlaps, taken)):
            continue
        if _same_words(mention, now):
            carried.moved[mention.pk] = now
            taken.append(now)
        elif mention.current:
            carried.added.append((now, mention))
            taken.append(now)

    lapsed = [mention for mention in mentions if mention.pk not in carried.moved]
    for sighting in (*_researched_names(mentions, text, seen), *seen):
        if any(map(sighting.overlaps, taken)):
            continue
        taken.append(sighting)
        if _joins_its_neighbour(sighting, mentions, carried.moved):
            continue
        if sighting.naming in NAMELESS:
            carried.added.append((sighting, None))
        elif twin := next((m for m in lapsed if _same_words(m, sighting)), None):
            lapsed.remove(twin)
            carried.moved[twin.pk] = sighting
        else:
            carried.added.append((sighting, _namesake(sighting, mentions)))
    return carried


def _sighting_at(
    place: tuple[int, int], mention: Mention, text: str, seen: Sequence[Sighting]
) -> Sighting:
    wording = " ".join(text[slice(*place)].split())
    unchanged = mention.revision.text == text
    own = Sighting(*place, wording, mention.naming, mention.evidence if unchanged else "")
    read = next(filter(own.overlaps, seen), None)
    if read and not unchanged and read.start <= own.start and own.end <= read.end:
        return read
    return own._replace(evidence=read.evidence) if read else own


def _researched_names(
    mentions: Sequence[Mention], text: str, seen: Sequence[Sighting]
) -> Iterator[Sighting]:
    """A name that research has found is looked for even where the classifier misses it."""
    for name in sorted({mention.person.researched_name for mention in mentions} - {""}):
        for start, end in places_of(name, text):
            found = Sighting(start, end, name, read_name(name).naming.value, "")
            yield next(filter(found.overlaps, seen), found)


def _joins_its_neighbour(
    sighting: Sighting, mentions: Sequence[Mention], moved: dict[int, Sighting]
) -> bool:
    """Both names in "Anne Reid (Mrs John Reid)" are one mention, with the evidence of both."""
    for mention in mentions:
        place, name = moved.get(mention.pk), mention.person.researched_name
        if not (place and name) or read_name(name).key != read_name(sighting.wording).key:
            continue
        if max(place.start - sighting.end, sighting.start - place.end) <= len("'s ("):
            words = dict.fromkeys([*place.evidence.split(), *sighting.evidence.split()])
            moved[mention.pk] = place._replace(evidence=" ".join(words))
            return True
    return False


def _same_words(mention: Mention, sighting: Sighting) -> bool:
    return mention.wording.casefold() == sighting.wording.casefold()


def _namesake(sighting: Sighting, mentions: Sequence[Mention]) -> Mention | None:
    """Within one description, the same name or the researched one is the same person."""
    key = read_name(sighting.wording).key
    for mention in mentions:
        names = filter(None, (mention.wording, mention.person.researched_name))
        if key in (read_name(name).key for name in names):
            return mention
    return None
