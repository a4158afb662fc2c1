"""Recognise the finding aid that a resource was first imported as, so that it keeps its work."""

from collections import defaultdict
from collections.abc import Hashable

from django.db.models import Exists, OuterRef

from catalog_review.catalog.models import Fonds, Revision, Source, Unit
from catalog_review.core.formats.archivesspace.fields import plain
from catalog_review.core.formats.archivesspace.rebasing import comparable
from catalog_review.core.formats.archivesspace.records import (
    FETCHED,
    Json,
    prefixed,
    reference_code,
)
from catalog_review.transfer.remote.archivesspace.locating import claimed_uris, code_words
from catalog_review.transfer.remote.models import FetchedResource

# No one sign is enough: two repositories may both have an "MS 1", or "Photographs".
ENOUGH_SIGNS = 2
# Shorter ids, such as ref12, turn up in unrelated resources.
_UNIQUE_ID_LENGTH = 16
_MOST_IDS = 200


class FindingAids:
    """The fonds that are here, by what may tell which resource each is."""

    def __init__(self, instance_id: int) -> None:
        self._fetched = FetchedResource.objects.filter(instance=instance_id)
        self._by_sign: dict[Hashable, list[Fonds]] = defaultdict(list)
        candidates = Fonds.objects.filter(
            source__format__in=("ead", FETCHED), source__is_being_removed=False, unit__isnull=False
        )
        titles = defaultdict(set)
        versions = Revision.objects.filter(
            field__element="title", field__unit__in=candidates.values("unit")
        )
        for unit_id, text in versions.values_list("field__unit", "text"):
            titles[unit_id].add(text)
        for fonds in candidates.select_related("unit"):
            assert (top := fonds.unit)
            ead_id = top.extra.get("finding_aid_id", "")
            for sign in _signs(claimed_uris(top), top.reference_code, ead_id, titles[top.pk]):
                self._by_sign[sign].append(fonds)

    def fonds_of(self, records: list[Json]) -> Fonds | None:
        top = records[0]
        title = plain(top.get("title", ""))
        scores: dict[Fonds, int] = defaultdict(int)
        for sign in _signs([top["uri"]], reference_code(top), top.get("ead_id", ""), {title}):
            for fonds in self._by_sign.get(sign, ()):
                scores[fonds] += 1
        ids = (record.get("ref_id", "") for record in records)
        unique = [prefixed(one) for one in ids if len(one) >= _UNIQUE_ID_LENGTH][:_MOST_IDS]
        free = Fonds.objects.filter(pk__in=[fonds.pk for fonds in scores]).exclude(
            source__in=self._fetched.filter(is_gone=False, source__isnull=False).values("source")
        )
        components = Unit.objects.filter(fonds=OuterRef("pk"), identifier__in=unique)
        ranked = [
            ((not fonds.withdrawn, score, fonds.pk), fonds)
            for fonds in free.select_related("source").annotate(has_components=Exists(components))
            if (score := scores[fonds] + fonds.has_components) >= ENOUGH_SIGNS
        ]
        return max(ranked)[1] if ranked else None


def source_of_its_own(fonds: Fonds) -> Source:
    """A new version replaces all that a source has, and a harvested page may have several fonds."""
    shared = fonds.source
    if not shared.fonds.exclude(pk=fonds.pk).exists():
        return shared
    own = Source.objects.create(
        name=shared.name,
        format=shared.format,
        file=shared.file,
        imported_at=shared.imported_at,
        public_markings=shared.public_markings,
    )
    Fonds.objects.filter(pk=fonds.pk).update(source=own)
    return own


def _signs(uris: list[str], code: str, ead_id: str, titles: set[str]) -> set[Hashable]:
    signs = [("code", code_words(code)), ("ead_id", ead_id), *(("uri", uri) for uri in uris)]
    signs += [("title", comparable(title).casefold()) for title in titles]
    return {sign for sign in signs if sign[1]}
