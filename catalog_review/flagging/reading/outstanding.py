"""What is unfinished in a collection, and what has happened to it since it was signed off."""

from dataclasses import dataclass

from django.db.models import Count, F, Q
from django.urls import reverse

from catalog_review.catalog.models import Field, Fonds
from catalog_review.core.formats.elements import CLASSIFIED_ELEMENTS
from catalog_review.flagging.analysis.models import Flag, Outcome, Status
from catalog_review.flagging.reading.contents import undecided_flags
from catalog_review.flagging.reading.models import SignOff
from catalog_review.flagging.reading.signing import reworded_since
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.models import Proposal
from classifiers.contract import Priority


@dataclass(frozen=True)
class Item:
    count: int
    # The noun is counted, and the rest follows it.
    noun: str
    rest: str
    url: str = ""


_PENDING = {
    Status.OPEN: "not yet reviewed",
    Status.POSTPONED: "postponed",
    Status.RESEARCH: "waiting for research",
    Status.REFERRED: "referred to a colleague",
}


def undecided_in(fonds: Fonds) -> list[Item]:
    """The high and medium flags, by status."""
    flags = undecided_flags(Flag.objects.all(), fonds)
    counts = dict(flags.values_list("status").annotate(Count("pk")))
    return [
        Item(counts[status], "flag", rest, queue_url(fonds=fonds.pk, status=status.value))
        for status, rest in _PENDING.items()
        if status in counts
    ]


def loose_ends_in(fonds: Fonds) -> list[Item]:
    """What else a person should know before they say that the review is finished."""
    confirmed = Flag.objects.filter(fonds=fonds, status=Status.CONFIRMED, current__in=[True])
    low = undecided_flags(Flag.objects.all(), fonds, (Priority.LOW, Priority.LOW))
    proposals = Proposal.objects.filter(
        state=Proposal.State.WAITING, based_on__field__unit__fonds=fonds
    )
    fields = Field.objects.filter(unit__fonds=fonds, unit__withdrawn=False, withdrawn=False)
    classified = Q(element__in=CLASSIFIED_ELEMENTS)
    is_read = Q(assessment__revision=F("current"))
    counts = fields.aggregate(
        conflicts=Count("conflict"),
        classified=Count("pk", classified),
        read=Count("pk", classified & is_read),
        assessed=Count(
            "pk", classified & is_read & Q(assessment__analysis__outcome=Outcome.ASSESSED)
        ),
    )
    items = [
        Item(
            confirmed.count(),
            "flag",
            "confirmed, with the wording left as it was",
            queue_url(fonds=fonds.pk, status="confirmed"),
        ),
        Item(proposals.count(), "proposal", "waiting for an answer", reverse("review:proposals")),
        Item(
            counts["conflicts"],
            "description",
            "in conflict with an import, and so left out of exports",
            reverse("exchange:conflicts"),
        ),
        Item(counts["classified"] - counts["read"], "description", "still to be checked for flags"),
        Item(
            counts["read"] - counts["assessed"],
            "description",
            "that the classifiers could not read, such as text in other languages",
        ),
        Item(
            low.count(),
            "flag",
            "of low priority, which the queue leaves out",
            queue_url(fonds=fonds.pk, status="pending", priority="low"),
        ),
    ]
    return [item for item in items if item.count]


def changes_since(signed: SignOff, fonds: Fonds) -> list[Item]:
    # A heading that was removed here has an empty last version.
    counted = Q(field__withdrawn=False) | Q(text="")
    later = reworded_since(signed.signed_at).filter(counted, field__unit__fonds=fonds)
    here = later.filter(author__isnull=False).count()
    items = [Item(here, "description", "changed here")]
    if fonds.source.imported_at > signed.signed_at:
        imported = later.filter(author=None).count()
        items.append(Item(imported, "description", "added or changed by an import"))
    return [item for item in items if item.count]
