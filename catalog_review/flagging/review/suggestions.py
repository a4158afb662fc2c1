"""A flag's words in each of their sentences: their setting, and a suggestion that fits."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog_review.catalog.models import Field
from catalog_review.core.formats.headings import HEADING_ELEMENTS
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.grouping import Group
from catalog_review.flagging.review.occurrences import occurrences_in, revised
from catalog_review.flagging.review.verdicts import NAMING_KINDS, Choice
from classifiers.contract import Priority


class Advice(NamedTuple):
    # "name", "title" or "quotation", if the words stand in one wherever they occur.
    setting: str = ""
    suggestion: Choice | None = None


def advice_on(field: Field, phrase: Sequence[Flag]) -> Advice:
    """The suggestion spares names, titles and quotations, unless the words stand nowhere else."""
    if phrase[0].kind in NAMING_KINDS:
        # A fuller name can go beside any words. The people app offers it.
        return Advice()
    suggesting = (flag for flag in phrase if flag.suggestion and flag.kind not in NAMING_KINDS)
    flag = next(suggesting, phrase[0])
    (found,) = occurrences_in([Group([field], [flag])], flag.fingerprint, flag.suggestion)
    plain = [one for one in found if not one.setting]
    setting = found[0].setting if found and not plain else ""
    if field.element in HEADING_ELEMENTS and flag.base_priority != Priority.LOW:
        # Its capitals make any heading look like a name. One that is a name has low priority.
        setting = ""
    if not (taken := [one for one in plain or found if one.fits]):
        return Advice(setting)
    hint = "You see the change before it is saved."
    if len(found) > 1:
        share = "each" if len(taken) == len(found) else len(taken)
        hint = f"In {share} of its {len(found)} places. You see it first."
    label, text = f"Try “{taken[0].wording}”", revised(field.current.text, taken)
    return Advice(setting, Choice("suggested", "e", label, hint, "revise", text=text))
