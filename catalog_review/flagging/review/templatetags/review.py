from collections.abc import Sequence
from typing import Any

from django import template

from catalog_review.core.accounts.models import User
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.review import receipts
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.highlights import style_of
from catalog_review.flagging.review.models import Proposal
from catalog_review.flagging.review.verdicts import Choice, choices_for, leading
from catalog_review.flagging.review.visibility import visible_proposals
from classifiers.codes import MEANINGS
from classifiers.topics import topic_of

register = template.Library()

register.filter("style", style_of)
register.filter("topic", topic_of)
register.simple_tag(receipts.collect, name="last_receipt")


@register.filter
def meaning(code: str) -> str:
    return MEANINGS.get(code, "")


@register.filter
def codes(flags: Sequence[Flag]) -> list[str]:
    return list(dict.fromkeys(flag.code for flag in flags))


@register.filter
def changed_to(old: str, new: str) -> str:
    return word_diff(old, new, 40)


@register.simple_tag
def arrange_choices(flag: Flag, shortcuts: Sequence[Choice], of_the_record: bool) -> dict[str, Any]:
    """The choices that lead and the others, and what leads once a reviewer says whose words."""
    ours, theirs = (leading(flag, shortcuts, of_the_record=each) for each in (False, True))
    by_name = {choice.name: choice for choice in choices_for(flag, shortcuts)}
    order = list(by_name)
    first = [by_name.pop(name) for name in (theirs if of_the_record else ours)]
    return {
        "leading": first,
        "others": by_name.values(),
        "order": order,
        "ours": ours,
        "theirs": theirs,
    }


@register.simple_tag
def waiting_for(user: User) -> dict[str, int]:
    """What colleagues have sent this person, which would otherwise go unnoticed."""
    if not user.is_archivist:
        return {}
    referred = visible_flags(user).filter(
        status=Status.REFERRED, current__in=[True], referred_to=user
    )
    proposals = visible_proposals(user).filter(state=Proposal.State.WAITING)
    return {"referrals": referred.count(), "proposals": proposals.count()}
