"""Brings flags into line with what was found, without losing or repeating a decision."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.visibility import readable_versions
from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.models import User
from catalog_review.core.database import batched, id_list, insert_rows, lock, plain_rows
from catalog_review.flagging.analysis.models import Flag, Origin, Status, urgency
from catalog_review.flagging.analysis.priorities import prioritise
from catalog_review.flagging.analysis.texts import GONE, FieldText, digest
from classifiers.contract import Span

Identity = tuple[str, str]
# The people app keeps the suggestion of these kinds, from what the whole catalogue says.
KINDS_OFFERED_A_NAME = ("husbands-name", "title-and-surname", "unnamed-person")
_COLUMNS = [column for column in Flag._meta.concrete_fields if not column.primary_key]


def visible_flags(user: User) -> QuerySet[Flag]:
    return Flag.objects.filter(readable_versions(user, "revision", "field__"))


def fingerprint(matched: str) -> str:
    return digest(*(words_of(matched) or [matched]))


def places_of(matched: str, text: str) -> list[list[int]]:
    """Where the words stand in a text, whole and in any case."""
    pattern = r"\s+".join(map(re.escape, matched.split()))
    found = re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)
    return [list(match.span()) for match in found]


@transaction.atomic
def reconcile(
    origin: Origin,
    texts: Sequence[FieldText],
    found: Mapping[int, Sequence[Span]],
    model_version: str = "",
    read_before: Collection[int] = (),
) -> set[int]:
    """Make `found` (spans by field id) the current flags of this origin on these texts.

    `read_before` has the ids of the revisions that an earlier model has read.
    Returns the ids of units whose flags changed, for the caller to announce.
    """
    lock("flags")
    existing: dict[int, list[Flag]] = defaultdict(list)
    for field_ids in batched((text.field_id for text in texts), 5000):
        for flag in Flag.objects.filter(field__in=id_list(field_ids)):
            existing[flag.field_id].append(flag)

    texts = [text for text in texts if text.field_id in existing or found.get(text.field_id)]
    changed = outdated(texts)
    texts = [text for text in texts if text not in changed]
    existing = {text.field_id: existing[text.field_id] for text in texts}

    new: list[Flag] = []
    before = {flag.pk: _columns(flag) for flags in existing.values() for flag in flags}
    for text in texts:
        flags, spans = existing[text.field_id], found.get(text.field_id, ())
        groups = _group(() if text.withdrawn else spans, text.text, flags)
        changed_by = model_version if text.revision_id in read_before and not text.withdrawn else ""
        home = {"unit_id": text.unit_id, "fonds_id": text.fonds_id, "element": text.element}
        for flag in flags:
            group = groups.pop((flag.code, flag.fingerprint), None)
            if flag.origin not in (origin, Origin.PERSON):
                continue
            if group and flag.origin == origin:
                state = _state(group, text, model_version)
                if state["kind"] in KINDS_OFFERED_A_NAME:
                    del state["suggestion"]
            elif flag.origin == Origin.PERSON or flag.in_hand:
                state = _relocated(flag, text)
            else:
                state = {"current": False}
            if state["current"] != flag.current:
                state["changed_by"] = changed_by
                if _has_come_back(flag, text, state):
                    state["status"] = Status.OPEN
            vars(flag).update(state | home)
        for (code, words), group in groups.items():
            identity = {"field_id": text.field_id, "code": code, "fingerprint": words}
            state = _state(group, text, model_version)
            new.append(Flag(**identity, **home, **state, origin=origin, changed_by=changed_by))

    known = [flag for flags in existing.values() for flag in flags]
    prioritise([*known, *new])
    rows = [tuple(_columns(flag).values()) for flag in new]
    insert_rows(Flag, [column.name for column in _COLUMNS], rows, "DO NOTHING")
    return {flag.unit_id for flag in (*new, *(f for f in known if _save(f, before[f.pk])))}


def outdated(texts: Sequence[FieldText]) -> set[FieldText]:
    """The fields that changed after they were read. A later job sees to those."""
    lock("flags")
    now: set[tuple[int, bool]] = set()
    for field_ids in batched((text.field_id for text in texts), 5000):
        rows = Field.objects.filter(pk__in=id_list(field_ids)).annotate(gone=GONE)
        now.update(plain_rows(rows.values_list("current", "gone")))
    return {text for text in texts if (text.revision_id, text.withdrawn) not in now}


def _group(spans: Iterable[Span], text: str, flags: Sequence[Flag]) -> dict[Identity, list[Span]]:
    """Spans by the flag that they belong to.

    Where a new model draws a span a little differently, it joins the flag that a person already
    dealt with, so that they are not asked again.
    """
    known = {(flag.code, flag.fingerprint): flag for flag in flags}
    handled = {
        identity: places_of(flag.matched, text)
        for identity, flag in known.items()
        if flag.status != Status.OPEN or flag.origin == Origin.PERSON
    }
    groups: dict[Identity, list[Span]] = defaultdict(list)
    for span in spans:
        own = (span.code, fingerprint(text[span.start : span.end]))
        overlapping = (
            identity
            for identity, places in handled.items()
            if identity[0] == span.code
            and any(start < span.end and span.start < end for start, end in places)
        )
        already_asked = own in handled or (own in known and known[own].current)
        groups[own if already_asked else next(overlapping, own)].append(span)
    return groups


def _state(spans: Sequence[Span], text: FieldText, model_version: str) -> dict[str, Any]:
    best = max(spans, key=lambda span: (urgency(span.priority), span.score))
    return {
        **_found_in(text),
        "places": sorted([span.start, span.end] for span in spans),
        "matched": text.text[best.start : best.end],
        "kind": best.kind,
        "reason": best.reason,
        "suggestion": best.suggestion,
        "score": best.score,
        "base_priority": best.priority,
        "model_version": model_version,
    }


def _relocated(flag: Flag, text: FieldText) -> dict[str, Any]:
    """A flag that a reviewer raised or has in hand lasts as long as its words do."""
    same_text = flag.revision_id == text.revision_id
    places = flag.places if same_text else places_of(flag.matched, text.text)
    if text.withdrawn or not places:
        return {"current": False}
    return {**_found_in(text), "places": places}


def _has_come_back(flag: Flag, text: FieldText, state: dict[str, Any]) -> bool:
    """Whether an import has brought back words that a revision took out."""
    if (
        flag.status != Status.REVISED
        or not state["current"]
        or flag.revision_id == text.revision_id
    ):
        return False
    return Revision.objects.filter(pk=text.revision_id, author=None).exists()


def _found_in(text: FieldText) -> dict[str, Any]:
    return {
        "current": True,
        "revision_id": text.revision_id,
        "written_year": text.written_year,
        "text_digest": _text_digest(text.text),
    }


@lru_cache(maxsize=1)
def _text_digest(text: str) -> str:
    """A long note may have thousands of flags."""
    return digest(text)


def _columns(flag: Flag) -> dict[str, Any]:
    return {column.attname: getattr(flag, column.attname) for column in _COLUMNS}


def _save(flag: Flag, before: Mapping[str, Any]) -> bool:
    changes = {name: value for name, value in _columns(flag).items() if before[name] != value}
    return bool(changes and Flag.objects.filter(pk=flag.pk).update(**changes))
