"""What colleagues wrote in the queue about a person's mentions."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from catalog_review.catalog.models import Field
from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.flags import places_of
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.people.models import Mention, Person
from catalog_review.flagging.people.queries import visible_mentions
from catalog_review.flagging.review.visibility import visible_comments, visible_decisions

MOST_NOTES = 50


class Note(NamedTuple):
    written_at: datetime
    label: str
    author: User
    text: str
    field: Field


def queue_notes(person: Person, user: User) -> list[Note]:
    """The notes of "Needs research" verdicts, and comments. The latest come first."""
    mentions = visible_mentions(user).filter(person=person)
    fields = mentions.values("field")
    decisions = (
        visible_decisions(user)
        .filter(flag__field__in=fields, verdict=Status.RESEARCH, undo=False)
        .exclude(note="")
        .exclude(superseded_by__undo=True)
        .select_related("author", "flag__field__unit")
    )
    comments = visible_comments(user).filter(revision__field__in=fields)
    written: list[tuple[Flag | None, Note]] = [
        (d.flag, Note(d.decided_at, Status.RESEARCH.label, d.author, d.note, d.flag.field))
        for d in decisions.order_by("-pk")[: 20 * MOST_NOTES]
    ]
    comments = comments.select_related("author", "flag", "revision__field__unit")
    written += [
        (c.flag, Note(c.written_at, "Comment", c.author, c.text, c.revision.field))
        for c in comments.order_by("-pk")[: 20 * MOST_NOTES]
    ]
    by_field = defaultdict(list)
    for mention in mentions.filter(field__in={flag.field_id for flag, _ in written if flag}):
        by_field[mention.field_id].append(mention)
    notes: dict[tuple, Note] = {}
    for flag, note in sorted(written, key=lambda pair: pair[1].written_at, reverse=True):
        if not flag or any(_is_about(flag, mention) for mention in by_field[flag.field_id]):
            # One verdict on many flags has one note.
            notes.setdefault((note.label, note.author.pk, note.text), note)
    return list(notes.values())[:MOST_NOTES]


def _is_about(flag: Flag, mention: Mention) -> bool:
    if flag.revision_id != mention.revision_id:
        return bool(places_of(mention.wording, flag.matched))
    return any(mention.start < end <= mention.end for _, end in flag.places)
