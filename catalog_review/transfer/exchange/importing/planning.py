"""Decides which source a file continues, and which of its units are already here."""

import io
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain, groupby
from operator import itemgetter

from django.db.models import Count, Exists, F, OuterRef, Q
from django.utils.formats import date_format
from django.utils.timezone import localdate

from catalog_review.catalog.models import Field, Revision, Source, Unit
from catalog_review.catalog.paths import WIDTH, subtree_range
from catalog_review.core.database import batched, id_list, insert_rows
from catalog_review.core.files.models import StoredFile
from catalog_review.core.files.storage import file_blocks, store_file
from catalog_review.core.formats.records import UnitRecord
from catalog_review.core.text.wording import digest, likeness, words
from catalog_review.transfer.exchange.exporting.changes import unsent_fields
from catalog_review.transfer.exchange.exporting.notes import is_revision_note
from catalog_review.transfer.exchange.importing.forecast import EXAMPLES, Forecast
from catalog_review.transfer.exchange.importing.parsing import ParsedFile
from catalog_review.transfer.exchange.merging.identity import Profile, Revisions, Sameness, sameness
from catalog_review.transfer.exchange.merging.outline import NONE, Outline
from catalog_review.transfer.exchange.merging.units import match_units
from catalog_review.transfer.exchange.models import OaiRecord, SourceKey, SourceProfile

MOST_CANDIDATES = 200
MOST_REVISED_CANDIDATES = 10
UNITS_PER_QUERY = 2000
NEW, PASSED_OVER = 0, -1


@dataclass
class ImportPlan:
    """For each record its unit's id, NEW or PASSED_OVER. Then the ids of units that have gone."""

    ids: "array[int]" = field(default_factory=lambda: array("q"))

    def store(self) -> StoredFile | None:
        return store_file(io.BytesIO(self.ids.tobytes())) if self.ids else None

    @classmethod
    def load(cls, stored: StoredFile | None) -> "ImportPlan":
        return cls(array("q", b"".join(file_blocks(stored)) if stored else b""))


@dataclass(frozen=True)
class Resemblance:
    """A source that a file is a new version of, or may be."""

    source: Source
    is_version: bool
    doubtful: bool

    @property
    def caution(self) -> str:
        """What to tell a person who could not be asked."""
        other = f"{self.source.name} (imported {date_format(localdate(self.source.imported_at))})"
        if self.is_version:
            return (
                f"It was taken as a new version of {other}, on its titles alone. If it is a "
                "different list, undo this import and upload the file in the browser."
            )
        return (
            f"It shares some titles with {other}, but too few to be sure that it is a new "
            "version, so both were kept. If it is one, use “Upload a new version” on the earlier "
            "file's page, and remove this copy."
        )


def resemblance_of(profile: Profile) -> Resemblance | None:
    sharing = SourceKey.objects.filter(key__in=profile.lookup_keys()).values("source")
    likeliest = sharing.annotate(shared=Count("pk")).order_by("-shared", "-source")
    candidates = [row["source"] for row in likeliest[:MOST_CANDIDATES]]
    if not candidates:
        return None
    revised = _revisions_in(candidates[:MOST_REVISED_CANDIDATES])
    scores = {
        known.pk: sameness(Profile(**known.facts), profile, revised[known.pk])
        for known in SourceProfile.objects.filter(source__in=candidates).order_by("-pk")
    }
    best = max(scores, key=scores.__getitem__, default=0)
    score, doubtful = scores.get(best, Sameness())
    if not score and not doubtful:
        return None
    return Resemblance(Source.objects.get(pk=best), bool(score), doubtful)


def _revisions_in(source_ids: list[int]) -> dict[int, Revisions]:
    found: dict[int, Revisions] = defaultdict(Revisions)
    # In steps, by id. During an import PostgreSQL's statistics are too stale to plan one join.
    touched = Field.objects.filter(
        Q(imported=None) | ~Q(current=F("imported")), unit__fonds__source__in=source_ids
    )
    for field_ids in batched(touched.values_list("pk", flat=True), UNITS_PER_QUERY):
        unsent = unsent_fields().filter(pk__in=id_list(field_ids)).values_list("pk", flat=True)
        rows = Revision.objects.filter(field__in=id_list(unsent), author__isnull=False).values_list(
            *("field__unit__fonds__source", "field__unit__parent", "field__unit__dates"),
            *("field__element", "field__imported__text", "text"),
        )
        for source_id, parent, dates, element, imported, text in rows:
            found[source_id].replaced[digest(text, dates)] = digest(imported or "", dates)
            if parent is None and element == "title":
                found[source_id].top_titles.add(text)
    return found


def remember_profile(source: Source, profile: Profile) -> None:
    renewed = "(source_id) DO UPDATE SET facts = excluded.facts"
    insert_rows(SourceProfile, ("source", "facts"), [(source.pk, profile.as_json())], renewed)
    SourceKey.objects.filter(source=source).delete()
    insert_rows(SourceKey, ("source", "key"), [(source.pk, key) for key in profile.lookup_keys()])


def known_oai_records(parsed: ParsedFile, own: Source | None) -> list[Unit]:
    """The top units that this file's OAI-PMH records continue, unless its `own` source has them."""
    elsewhere = OaiRecord.objects.select_related("unit__fonds")
    if own:
        held = OaiRecord.objects.filter(key=OuterRef("key"), unit__fonds__source=own)
        elsewhere = elsewhere.exclude(Exists(held))
    tops = (unit for unit in parsed.units() if "oai_identifier" in unit.extra)
    found = {}
    for batch in batched(tops, 500):
        by_key = {digest(record.extra["oai_identifier"]): record for record in batch}
        for known in elsewhere.filter(key__in=by_key):
            if _is_same_record(known.unit, by_key[known.key]):
                found[known.key] = known.unit
    return list(found.values())


def _is_same_record(unit: Unit, record: UnitRecord) -> bool:
    """Two repositories that were never configured give out the same identifiers."""
    if unit.reference_code and unit.reference_code == record.reference_code:
        return True
    texts = words(" ".join(item.text for item in record.fields if not is_revision_note(item.text)))
    ours = Field.objects.filter(unit=unit).values_list("imported__text", "current__text")
    # The record may be as it was imported, or it may have taken up the revisions made here.
    versions = (" ".join(filter(None, version)) for version in zip(*ours, strict=True))
    alike = max((likeness(words(version), texts) for version in versions), default=0)
    return alike >= (0.6 if unit.reference_code and record.reference_code else 0.2) or not texts


def is_unrelated(profile: Profile, source: Source) -> bool:
    known = SourceProfile.objects.filter(source=source).first()
    revised = _revisions_in([source.pk])[source.pk]
    return known is not None and not any(sameness(Profile(**known.facts), profile, revised))


def plan_against(parsed: ParsedFile, scopes: list[Q]) -> tuple[ImportPlan, Forecast]:
    """Match the file with the units that these filters select. Each selects whole trees."""
    unit_ids, old, new = array("q"), Outline(), parsed.outline()
    for scope in scopes:
        _add_units(scope, old, unit_ids)
    matches = match_units(old, new)
    plan = ImportPlan(array("q", (NEW if index == NONE else unit_ids[index] for index in matches)))
    spoken_for = {*matches, *old.withdrawn}
    gone = [unit_id for index, unit_id in enumerate(unit_ids) if index not in spoken_for]
    plan.ids.extend(gone)
    added, changed = [], []
    for at, index in enumerate(matches):
        if index == NONE or index in old.withdrawn:
            added.append(new.title[at])
        elif new.content[at] not in (old.content[index], old.revised.get(index)):
            changed.append(unit_ids[index])
    counts = (len(old) - len(old.withdrawn), len(added), len(changed), len(gone))
    return plan, Forecast(*counts, added[:EXAMPLES], changed[:EXAMPLES], gone[:EXAMPLES])


def units_by_position(source: Source) -> ImportPlan:
    """The position and id of each live unit, in turn."""
    live = Unit.objects.filter(fonds__source=source, withdrawn=False).order_by("pk")
    return ImportPlan(
        array("q", chain.from_iterable(live.values_list("position", "pk").iterator()))
    )


def plan_by_position(
    parsed: ParsedFile, source: Source, then: ImportPlan | None = None
) -> ImportPlan:
    """For a file that the source has, or had when `units_by_position` gave `then`."""
    now = units_by_position(source).ids
    pairs = then.ids if then else now
    held = set(Unit.objects.filter(fonds__source=source).values_list("pk", flat=True).iterator())
    at = {position: pk for position, pk in zip(pairs[::2], pairs[1::2], strict=True) if pk in held}
    # An OAI-PMH record with no unit here has been deleted, or renewed in another file.
    absent = PASSED_OVER if parsed.has_oai_records else NEW
    plan = ImportPlan(array("q", (at.get(unit.position, absent) for unit in parsed.units())))
    plan.ids.extend(sorted(set(now[1::2]).difference(plan.ids)))
    return plan


def scope_of_record(top: Unit) -> Q:
    return Q(path__range=subtree_range(top.path))


def _add_units(scope: Q, outline: Outline, unit_ids: "array[int]") -> None:
    """Level by level, and siblings in the order of the last file."""
    rows = Unit.objects.filter(scope).values_list("pk", "position", "path")
    order = sorted(
        (len(path) // WIDTH) << 80 | position << 40 | unit_id
        for unit_id, position, path in rows.iterator(UNITS_PER_QUERY)
    )
    index_of: dict[int, int] = {}
    for ids in batched((key % 2**40 for key in order), UNITS_PER_QUERY):
        imported = Field.objects.filter(unit__in=ids, withdrawn=False, imported__isnull=False)
        texts = imported.order_by("unit").values_list(
            "unit", "element", "imported__text", "current__text"
        )
        texts_of = {unit_id: list(group) for unit_id, group in groupby(texts, itemgetter(0))}
        columns = ("parent", "identifier", "reference_code", "container", "dates", "withdrawn")
        rows_by_id = Unit.objects.filter(pk__in=ids).values_list("pk", *columns, "extra")
        units = {row[0]: row for row in rows_by_id}
        for unit_id in ids:
            _, parent, identifier, reference, container, dates, withdrawn, extra = units[unit_id]
            base = [(element, text) for _, element, text, _ in texts_of.get(unit_id, ())]
            current = [(element, text) for _, element, _, text in texts_of.get(unit_id, ())]
            identifier = extra.get("oai_identifier") or identifier
            above = index_of.get(parent or 0, NONE)
            index = outline.add(above, identifier, reference, dates, base, container)
            index_of[unit_id] = index
            unit_ids.append(unit_id)
            if withdrawn:
                outline.withdrawn.add(index)
            if current != base:
                outline.mark_revised(index, dates, current)
