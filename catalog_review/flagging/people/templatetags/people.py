from collections.abc import Sequence

from django import template

from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.flags import KINDS_OFFERED_A_NAME
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.people.suggestions import Offer, offers_on
from catalog_review.flagging.review.verdicts import Choice

register = template.Library()

# Keys that the review page has no other use for.
_KEYS = "eij"


@register.simple_tag
def name_offers(flag: Flag, user: User) -> list[Offer]:
    return offers_on(flag, user) if flag.current else []


@register.filter
def wording_for_many(flag: Flag) -> str:
    """A name is found for one mention, and the same words elsewhere may mean someone else."""
    return flag.matched if flag.kind in KINDS_OFFERED_A_NAME else flag.suggestion or flag.matched


@register.filter
def offer_key(index: int) -> str:
    return _KEYS[index : index + 1]


@register.filter
def as_choices(offers: Sequence[Offer]) -> list[Choice]:
    return [
        Choice(
            f"name-{index}",
            offer_key(index),
            f"Try “{offer.wording}”",
            "The catalogue gives this name. Check its source.",
            "revise",
            text=offer.text,
            because=offer.candidate.reason,
        )
        for index, offer in enumerate(offers)
    ]
