"""A person's word on what is public, where a file's markings say otherwise or nothing."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from catalog_review.catalog.models import Audience, Fonds, Source
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import MARKED_INTERNAL
from catalog_review.core.jobs.models import Job
from catalog_review.transfer.exchange.importing.intake import read_again
from catalog_review.transfer.exchange.importing.markings import keep_for_staff
from catalog_review.transfer.exchange.importing.pipeline import UNDER_WAY
from catalog_review.transfer.exchange.models import Import


@dataclass(frozen=True)
class Publicity:
    """What is hidden in some sources, and what can be done about it."""

    # Each marking that hides anything: how many units, and whether it can be called public.
    hiding: list[tuple[str, int, bool]]
    called_public: list[str]
    fonds: int
    # The fonds that are hidden as a whole, by the file or by a person.
    hidden_fonds: int
    all_for_staff: bool
    is_changing: bool

    @property
    def can_be_public(self) -> list[str]:
        return [marking for marking, _, can_be in self.hiding if can_be]


def publicity_of(sources: QuerySet[Source]) -> Publicity:
    counts: Counter[str] = Counter()
    called_public: set[str] = set()
    for markings, public in sources.values_list("markings", "public_markings"):
        counts.update(markings)
        called_public.update(public)
    fonds = Fonds.objects.filter(source__in=sources, withdrawn=False)
    rereading = Import.objects.filter(purpose=Import.Purpose.REREAD, state__in=UNDER_WAY)
    return Publicity(
        [(marking, count, marking != MARKED_INTERNAL) for marking, count in counts.most_common()],
        sorted(called_public),
        fonds.count(),
        fonds.filter(_hidden_as_a_whole()).count(),
        not fonds.exclude(audience=Audience.STAFF).exists(),
        rereading.filter(source__in=sources).exists(),
    )


@transaction.atomic
def set_audience(fonds: QuerySet[Fonds], audience: Audience, user: User) -> Job | None:
    """Hiding holds at once. Showing waits for the job, which reads each unit's own markings."""
    check_role(user, Role.ARCHIVIST)
    changing = fonds.filter(withdrawn=False).exclude(audience=audience)
    if audience == Audience.PUBLIC:
        changing = changing.filter(_hidden_as_a_whole())
    sources = list(Source.objects.filter(pk__in=changing.values("source")))
    if audience == Audience.STAFF:
        keep_for_staff(changing)
    else:
        changing.update(audience=audience)
    return read_again(sources, user)


@transaction.atomic
def set_markings(
    sources: QuerySet[Source], markings: set[str], public: bool, user: User
) -> Job | None:
    """Say that markings mean public in those sources that have them, or take that back."""
    check_role(user, Role.ARCHIVIST)
    if MARKED_INTERNAL in markings:
        raise Refused("A part that is marked as internal can be published only in your catalogue.")
    changed = []
    for source in sources.select_for_update().order_by("pk"):
        said = set(source.public_markings)
        now = said | markings.intersection(source.markings) if public else said - markings
        if now != said:
            source.public_markings = sorted(now)
            source.save(update_fields=["public_markings"])
            changed.append(source)
    return read_again(changed, user)


def _hidden_as_a_whole() -> Q:
    return Q(audience=Audience.STAFF) | (Q(hidden=True) & ~Q(markings=[]))
