"""Propose and save revisions that add a researched name beside every mention."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from django.db import transaction
from django.db.models import F

from catalog_review.catalog.models import Revision
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.people.candidates import Candidate
from catalog_review.flagging.people.dossier import research_history
from catalog_review.flagging.people.editing import adopt_candidate
from catalog_review.flagging.people.models import NAMELESS, Mention, Person
from catalog_review.flagging.people.sightings import NAMING_OF_KIND, UNNAMED_KIND
from catalog_review.flagging.people.wording import Style, has_name, with_name
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.ledger import MOST_REVISIONS, Act, begin
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.rewording import UNSETTLED, Change, revise_fields

_KINDS_ANSWERED = (*NAMING_OF_KIND, UNNAMED_KIND, "partial-name")
# The most that stands between a name and the words that it was put beside.
_GAP = len("'s (")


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
    def is_heading(self) -> bool:
        return self.first.field.element in ("creator", "subject")

    @property
    def diff(self) -> str:
        return word_diff(self.first.revision.text, self.text, context=60)


def proposals(person: Person, style: str, name: str = "") -> list[Renaming]:
    """As many as one action can take, of `name` or else the researched one."""
    return list(islice(_proposals(person, style, name or person.researched_name), MOST_REVISIONS))


@transaction.atomic
def give_name(
    person: Person,
    style: str,
    tokens: Collection[str],
    act: Act,
    candidate: Candidate | None = None,
) -> Action:
    """Give the researched name in the chosen mentions. A candidate is first recorded as that."""
    if earlier := begin(act):
        return earlier
    if candidate:
        lock("flags")
        person = adopt_candidate(person.pk, candidate, act.author)
    chosen = [proposal for proposal in proposals(person, style) if proposal.token in tokens]
    if len(chosen) < len(set(tokens)):
        raise Refused("Something changed after this preview was made. Check it again.")
    answered = _flags_answered(chosen)
    changes = [
        Change(p.first.field_id, p.first.revision_id, p.text, answered.get(p.first.field_id, ()))
        for p in chosen
    ]
    return revise_fields(changes, act)


def _proposals(person: Person, style: str, name: str) -> Iterator[Renaming]:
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
        elif not has_name(mention.revision.text, mention.start, mention.end, name):
            named.append(mention)
            if mention.end <= limit:
                place, leads = (mention.start, mention.end), mention.naming in NAMELESS
                text = with_name(text, place, name, Style.WORDING_FIRST if leads else style)
                limit = mention.start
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
