"""Propose and save revisions that add a researched name beside every mention."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from django.db import models, transaction
from django.db.models import F

from catalog_review.catalog.models import Revision
from catalog_review.catalog.words import words_of
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.people.dossier import research_history
from catalog_review.flagging.people.models import NAMELESS, Mention, Person
from catalog_review.flagging.people.names import ALL_TITLES
from catalog_review.flagging.people.sightings import NAMING_OF_KIND, UNNAMED_KIND
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.ledger import MOST_REVISIONS, Act, begin
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.rewording import UNSETTLED, Change, revise_fields
from classifiers.languages import ENGLISH

_KINDS_ANSWERED = (*NAMING_OF_KIND, UNNAMED_KIND, "partial-name")
_PAIRED = re.compile(rf"(\w+)\.?\s+{ENGLISH.any_of('conjunction')}\s+$")
# The most that stands between a name and the words that it was put beside.
_GAP = len("'s (")
_POSSESSIVE = re.compile(r"['’]s?(?!\w)")


class Style(models.TextChoices):
    NAME_FIRST = "name-first"
    WORDING_FIRST = "wording-first"


@dataclass(frozen=True)
class Renaming:
    """The new text of one description, and the mentions that it names."""

    mentions: list[Mention]
    text: str
    # The description has the name somewhere else, and may be explaining the old form.
    has_name_elsewhere: bool

    @property
    def first(self) -> Mention:
        return self.mentions[0]

    @property
    def token(self) -> str:
        """The preview sends this back, so that only what was seen is applied."""
        return digest(str(self.first.revision_id), self.text)

    @property
    def diff(self) -> str:
        return word_diff(self.first.revision.text, self.text, context=60)


def proposals(person: Person, style: str) -> list[Renaming]:
    """As many as one action can take. The rest come up once these are done."""
    return list(islice(_proposals(person, style), MOST_REVISIONS))


@transaction.atomic
def give_name(person: Person, style: str, tokens: Collection[str], act: Act) -> Action:
    if earlier := begin(act):
        return earlier
    chosen = [proposal for proposal in proposals(person, style) if proposal.token in tokens]
    if len(chosen) < len(set(tokens)):
        raise Refused("Something changed after this preview was made. Check it again.")
    answered = _flags_answered(chosen)
    changes = [
        Change(p.first.field_id, p.first.revision_id, p.text, answered.get(p.first.field_id, ()))
        for p in chosen
    ]
    return revise_fields(changes, act)


def _proposals(person: Person, style: str) -> Iterator[Renaming]:
    name = person.researched_name
    earlier = set(research_history(person).values_list("name", flat=True)) - {name, ""}
    mentions = person.mentions.filter(current=True, revision=F("field__current"))
    ordered = mentions.select_related("revision", "field__unit", "fonds").order_by("field", "start")
    for _, in_field in groupby(ordered.iterator(), key=lambda mention: mention.field_id):
        if name and (proposal := _proposal(list(in_field), name, earlier, style)):
            yield proposal


def _proposal(mentions: list[Mention], name: str, earlier: set[str], style: str) -> Renaming | None:
    text = mentions[0].revision.text
    given = places_of(name, text)
    wrong = _corrected_places(mentions[0].revision, earlier, given)
    named, limit = [], len(text)
    for mention in reversed(mentions):
        beside = [(a, b) for a, b in wrong if max(a - mention.end, mention.start - b) <= _GAP]
        if beside:
            named.append(mention)
            start, end = max(beside)
            if end <= limit:
                text, limit = text[:start] + name + text[end:], min(start, mention.start)
        elif not _has_name(mention, name):
            named.append(mention)
            if mention.end <= limit:
                text, limit = _named(text, mention, name, style), mention.start
    return Renaming(named[::-1], text, bool(given)) if named else None


def _corrected_places(
    revision: Revision, earlier: set[str], given: list[list[int]]
) -> list[list[int]]:
    """Where the text has a name that was put there from research which has since been corrected."""
    if not earlier or revision.inherited:
        return []
    inherited = Revision.objects.filter(field=revision.field_id, author=None)
    source_texts = list(inherited.values_list("text", flat=True))
    return [
        [start, end]
        for name in earlier
        if not any(places_of(name, text) for text in source_texts)
        for start, end in places_of(name, revision.text)
        if not any(a <= start and end <= b for a, b in given)
    ]


def _has_name(mention: Mention, name: str) -> bool:
    reach = len(name) + 6
    around = mention.revision.text[max(0, mention.start - reach) : mention.end + reach]
    words = words_of(name)
    is_own_wording = set(words) <= set(words_of(mention.wording))
    return is_own_wording or f" {' '.join(words)} " in f" {' '.join(words_of(around))} "


def _named(text: str, mention: Mention, name: str, style: str) -> str:
    before, after = text[: mention.start], text[mention.end :]
    old = text[mention.start : mention.end]
    possessive = found[0] if (found := _POSSESSIVE.match(after)) else ""
    rest = after[len(possessive) :]
    if style == Style.WORDING_FIRST or _must_lead(mention, before) or len(possessive) == 1:
        return f"{before}{old}{possessive} [{name}]{rest}"
    if f" {old} ".casefold() in f" {name} ".casefold():
        return before + name + after
    return f"{before}{name}{possessive} ({old}){rest}"


def _must_lead(mention: Mention, before: str) -> bool:
    """As in "his wife", "Mr and Mrs John Reid", the index entry "Reid, Mrs", and a quotation."""
    paired = _PAIRED.search(before[-30:])
    is_paired = bool(paired and paired[1].lower() in ALL_TITLES)
    is_quoted = before.count('"') % 2 == 1 or before.rfind("“") > before.rfind("”")
    return mention.naming in NAMELESS or "," in mention.wording or is_paired or is_quoted


def _flags_answered(chosen: list[Renaming]) -> dict[int, list[int]]:
    """By field, the flags for a missing name whose every place now has one."""
    named = {proposal.first.revision_id: proposal.mentions for proposal in chosen}
    fields = [proposal.first.field_id for proposal in chosen]
    answered: dict[int, list[int]] = {}
    for flag in Flag.objects.filter(field__in=fields, kind__in=_KINDS_ANSWERED):
        mentions = named.get(flag.revision_id, [])
        covered = all(any(m.start < end <= m.end for m in mentions) for _, end in flag.places)
        if covered and flag.current and flag.status in UNSETTLED:
            answered.setdefault(flag.field_id, []).append(flag.pk)
    return answered
