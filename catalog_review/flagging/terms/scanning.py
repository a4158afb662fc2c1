"""Scan units for the terms of every active list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from uuid import UUID

from catalog_review.catalog.models import Field, Fonds, Revision
from catalog_review.core.database import id_list, lock, plain_rows
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.jobs.queue import announce
from catalog_review.core.jobs.registry import Event
from catalog_review.core.jobs.run import Run, TryLater
from catalog_review.core.text.markup import places_in
from catalog_review.flagging.analysis.flags import reconcile
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.analysis.texts import FieldText, field_texts
from catalog_review.flagging.terms.models import SenseLesson, Term, TermList
from classifiers.contract import Description, Span
from classifiers.terms import ListedTerm, TermMatcher
from classifiers.terms.lessons import Cue, Lesson, as_taught

# A note that an archivist adds about a term has to be able to quote it.
_NOTES_ON_WORDING = ("context_note", "content_warning")


def term_spans(
    descriptions: Sequence[Description], fonds: Sequence[int | str | None] = ()
) -> list[list[Span]]:
    """Each description's hits. `fonds` gives each one's fonds by id, title or reference code."""
    matcher = _matcher(_editions())
    named = _fonds_by_name() if any(isinstance(one, str) and one for one in fonds) else {}
    ids = [
        named.get(one.strip().casefold(), []) if isinstance(one, str) else [one]
        for one in fonds or [None] * len(descriptions)
    ]
    return _search(matcher, lessons_in_force(), descriptions, ids)


def scan_units(run: Run) -> None:
    unit_ids, editions = run.payload["units"], _editions()
    matcher, lessons = _matcher(editions), lessons_in_force()
    fields = Field.objects.filter(unit__in=id_list(unit_ids)).values_list("pk", "current__text")
    flagged = Flag.objects.filter(unit__in=id_list(unit_ids), origin=Origin.TERM, current=True)
    likely = {pk for pk, text in plain_rows(fields) if matcher.may_match(text)}
    likely.update(flagged.values_list("field", flat=True))
    texts = field_texts(unit_ids, pk__in=id_list(likely))
    read = _without_own_notes(texts)
    spans = _search(matcher, lessons, list(map(_description, read)), [[t.fonds_id] for t in read])
    found = {text.field_id: own for text, own in zip(read, spans, strict=True) if own}
    with run.step():
        lock("flags")
        if (_editions(), lessons_in_force()) != (editions, lessons):
            raise TryLater("A term list changed meanwhile.", seconds=0)
        concerned = {*found, *flagged.values_list("field", flat=True)}
        changed = reconcile(Origin.TERM, [t for t in texts if t.field_id in concerned], found)
        announce(Event.FLAGS_CHANGED, changed, run.job)


def lessons_in_force() -> dict[Cue, Lesson]:
    rows = SenseLesson.objects.values_list(*Cue._fields, *Lesson._fields)
    return {Cue(*row[:4]): Lesson(*row[4:]) for row in rows}


def _search(
    matcher: TermMatcher,
    lessons: Mapping[Cue, Lesson],
    descriptions: Sequence[Description],
    fonds: Sequence[Sequence[int | None]],
) -> list[list[Span]]:
    return [
        [as_taught(span, description.text, str(ids[0]) if ids else "", lessons) for span in spans]
        for description, ids, spans in zip(
            descriptions, fonds, matcher.search(descriptions, fonds), strict=True
        )
    ]


def _description(text: FieldText) -> Description:
    label, markup = ELEMENTS.get(text.element, ""), tuple(places_in(text.markup))
    return Description(text.text, label, text.language, "", text.fonds_language, markup)


def _without_own_notes(texts: list[FieldText]) -> list[FieldText]:
    notes = [text.revision_id for text in texts if text.element in _NOTES_ON_WORDING]
    own = set(Revision.objects.filter(pk__in=notes).exclude(author=None).values_list("field"))
    return [text for text in texts if (text.field_id,) not in own]


def _editions() -> frozenset[UUID]:
    return frozenset(TermList.objects.filter(active=True).values_list("edition", flat=True))


@lru_cache(maxsize=1)
def _matcher(editions: frozenset[UUID]) -> TermMatcher:
    lists = TermList.objects.filter(active=True).order_by("is_starter", "pk")
    return TermMatcher(term for term_list in lists for term in _listed_terms(term_list))


def _listed_terms(term_list: TermList) -> Iterator[ListedTerm]:
    left_out = frozenset(term_list.except_fonds.values_list("pk", flat=True))
    excepted = defaultdict(set)
    pairs = Term.except_fonds.through.objects.filter(term__term_list=term_list)
    for term_id, fonds_id in pairs.values_list("term", "fonds"):
        excepted[term_id].add(fonds_id)
    for term in term_list.terms.order_by("pk"):
        yield term.as_listed(left_out | excepted[term.pk])


def _fonds_by_name() -> dict[str, list[int]]:
    named = defaultdict(list)
    for fonds_id, *names in Fonds.objects.values_list("pk", "title", "reference_code"):
        for name in filter(None, names):
            named[name.casefold()].append(fonds_id)
    return named
