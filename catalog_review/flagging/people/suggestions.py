"""The names that are offered on flags: in `Flag.suggestion`, and on the review page."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from catalog_review.core.accounts.models import User
from catalog_review.core.database import batched
from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.people.candidates import (
    MOST_SHOWN,
    Candidate,
    Evidence,
    load_sources,
    standing_marriages,
)
from catalog_review.flagging.people.models import Marriage
from catalog_review.flagging.people.names import has_wife_title
from catalog_review.flagging.people.wording import Style, has_name, in_place_of, with_name

# More names than this are no suggestion. The pages still list them.
MOST_SUGGESTED = 3
# One text's mentions, under each offset at which words inside one can end.
ByOffset = dict[int, Marriage]


@dataclass(frozen=True)
class Offer:
    candidate: Candidate
    # The flagged words with the name, and the whole description with them.
    wording: str
    text: str


def suggest_names(field_ids: Collection[int], surnames: Collection[str]) -> None:
    """Update the flags on these fields, and those for the wives of men with these surnames."""
    fields = set(field_ids)
    for some in batched(surnames, 2000):
        wives = Marriage.objects.filter(surname__in=some, wife="")
        fields.update(wives.values_list("field", flat=True))
    for batch in batched(sorted(fields), 2000):
        changes = _changes(Flag.objects.filter(field__in=batch, kind__in=KINDS_OFFERED_A_NAME))
        by_wording = defaultdict(list)
        for flag_id, wording in changes.items():
            by_wording[wording].append(flag_id)
        for wording, flag_ids in by_wording.items():
            Flag.objects.filter(pk__in=flag_ids).update(suggestion=wording)


def outdated_suggestions(flags: QuerySet[Flag]) -> set[int]:
    """The ids of flags whose evidence has just changed. Theirs may no longer be public."""
    offered = flags.filter(kind__in=KINDS_OFFERED_A_NAME).exclude(suggestion="")
    batches = batched(offered.values_list("pk", flat=True), 2000)
    return {pk for batch in batches for pk in _changes(Flag.objects.filter(pk__in=batch))}


def offers_on(flag: Flag, user: User) -> list[Offer]:
    """From all the evidence that this reader may see."""
    rows = by_offset(standing_marriages(user).filter(revision=flag.revision_id, wife=""))
    mentions = [mention for mention in _mentions_at(flag.places, rows) if mention]
    evidence, offers = Evidence.stored(mentions, user), []
    candidates = evidence.candidates(*mentions)[:MOST_SHOWN]
    load_sources(candidates)
    for candidate in candidates:
        name, wording = candidate.name, ""
        text = old = flag.revision.text
        for mention in reversed(mentions):
            is_hers = name in (one.name for one in evidence.candidates(mention))
            if is_hers and not has_name(old, *mention.place, name):
                wording = in_place_of(old, mention.place, name, _style(mention))
                text = with_name(text, mention.place, name, _style(mention))
        if wording:
            offers.append(Offer(candidate, wording, text))
    return offers


def _changes(chosen: QuerySet[Flag]) -> dict[int, str]:
    """By flag id, each suggestion that public evidence gives and the flag does not have."""
    flags = list(chosen.only("revision", "places", "current", "suggestion"))
    rows = defaultdict(list)
    unnamed = Marriage.objects.filter(wife="", revision__in=chosen.values("revision"))
    for row in unnamed.prefetch_related("revision"):
        rows[row.revision_id].append(row)
    evidence = Evidence.stored((row for own in rows.values() for row in own), None)
    placed = {revision_id: by_offset(own) for revision_id, own in rows.items()}
    wanted = ((f, _suggestion(f, placed.get(f.revision_id, {}), evidence)) for f in flags)
    return {flag.pk: wording for flag, wording in wanted if wording != flag.suggestion}


def _suggestion(flag: Flag, rows: ByOffset, evidence: Evidence) -> str:
    if not (flag.current and rows):
        return ""
    return suggestion_at(next(iter(rows.values())).revision.text, flag.places, rows, evidence)


def by_offset(rows: Iterable[Marriage]) -> ByOffset:
    found: ByOffset = {}
    for row in rows:
        for end in range(row.start + 1, row.end + 1):
            found.setdefault(end, row)
    return found


def suggestion_at(
    text: str, places: Sequence[Sequence[int]], rows: ByOffset, evidence: Evidence
) -> str:
    """Wording that can stand in each of a flag's places. A second wife follows an "or"."""
    mentions = _mentions_at(places, rows)
    names = {tuple(one.name for one in evidence.candidates(m)) if m else () for m in mentions}
    # The same words can mean the wives of two men.
    if not (len(names) == 1 and mentions[0]):
        return ""
    (offered,), first, place = names, mentions[0], places[0]
    if len(offered) > MOST_SUGGESTED or all(has_name(text, *first.place, n) for n in offered):
        return ""
    style = Style.WORDING_FIRST if offered[1:] else _style(first)
    return in_place_of(text, (place[0], place[1]), " or ".join(offered), style)


def _mentions_at(places: Iterable[Sequence[int]], rows: ByOffset) -> list[Marriage | None]:
    return [rows.get(end) for _, end in places]


def _style(mention: Marriage) -> str:
    is_titled = has_wife_title(mention.husband)
    return Style.NAME_FIRST if is_titled else Style.WORDING_FIRST
