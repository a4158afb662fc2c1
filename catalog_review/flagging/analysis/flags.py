"""Brings flags into line with what was found, without losing or repeating a decision."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from catalog_review.catalog.models import Field, Revision
from catalog_review.catalog.visibility import readable_versions
from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.models import User
from catalog_review.core.database import batched, insert_rows, lock
from catalog_review.flagging.analysis.models import Flag, Origin, Status
from catalog_review.flagging.analysis.texts import FieldText, digest
from classifiers.contract import Span

Identity = tuple[str, str]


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
    texts = still_current(texts)
    existing: dict[int, list[Flag]] = defaultdict(list)
    for field_ids in batched((text.field_id for text in texts), 5000):
        for flag in Flag.objects.filter(field__in=field_ids):
            existing[flag.field_id].append(flag)

    new_rows: list[dict[str, Any]] = []
    changed = set()
    for text in texts:
        flags, spans = existing.get(text.field_id, []), found.get(text.field_id, ())
        if not (flags or spans):
            continue
        groups = _group(() if text.withdrawn else spans, text.text, flags)
        changed_by = model_version if text.revision_id in read_before and not text.withdrawn else ""
        for flag in flags:
            group = groups.pop((flag.code, flag.fingerprint), None)
            if flag.origin not in (origin, Origin.PERSON):
                continue
            if group and flag.origin == origin:
                state = _state(group, text, model_version)
            elif flag.origin == Origin.PERSON or flag.in_hand:
                state = _relocated(flag, text)
            else:
                state = {"current": False}
            if state["current"] != flag.current:
                state["changed_by"] = changed_by
                if _has_come_back(flag, text, state):
                    state["status"] = Status.OPEN
            if _update(flag, {**state, "fonds_id": text.fonds_id, "element": text.element}):
                changed.add(text.unit_id)
        for (code, words), group in groups.items():
            identity = {"field_id": text.field_id, "code": code, "fingerprint": words}
            home = {"unit_id": text.unit_id, "fonds_id": text.fonds_id, "element": text.element}
            state = _state(group, text, model_version)
            state |= {"origin": origin, "status": Status.OPEN, "changed_by": changed_by}
            new_rows.append({**identity, **home, **state})
            changed.add(text.unit_id)
    if new_rows:
        names = [name.removesuffix("_id") for name in new_rows[0]]
        insert_rows(Flag, names, [tuple(row.values()) for row in new_rows], "DO NOTHING")
    return changed


def still_current(texts: Sequence[FieldText]) -> list[FieldText]:
    """Leave out fields that changed after they were read: a later job sees to those."""
    lock("flags")
    now: set[tuple[int, bool]] = set()
    for field_ids in batched((text.field_id for text in texts), 5000):
        rows = Field.objects.filter(pk__in=field_ids)
        for revision_id, *gone in rows.values_list("current", "withdrawn", "unit__withdrawn"):
            now.add((revision_id, any(gone)))
    return [text for text in texts if (text.revision_id, text.withdrawn) in now]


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
    best = max(spans, key=lambda span: span.score)
    return {
        **_found_in(text),
        "places": sorted([span.start, span.end] for span in spans),
        "matched": text.text[best.start : best.end],
        "kind": best.kind,
        "reason": best.reason,
        "suggestion": best.suggestion,
        "score": best.score,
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
        "text_digest": digest(text.text),
    }


def _update(flag: Flag, state: dict[str, Any]) -> bool:
    changes = {name: value for name, value in state.items() if getattr(flag, name) != value}
    row = Flag.objects.filter(pk=flag.pk)
    if changes.get("current") is False:
        # A person may have taken it in hand since it was read.
        row = row.filter(in_hand=flag.in_hand)
    return bool(changes and row.update(**changes))
