"""A flag's suggestion, fitted to each sentence in which its words stand."""

from collections.abc import Sequence

from catalog_review.catalog.models import Field
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.rewording import places_in, replaced
from catalog_review.flagging.review.verdicts import NAMING_KINDS, Choice


def settings_in(field: Field, flag: Flag) -> list[str]:
    return ["" for _ in places_in(field.current, flag)]


def suggestion_for(field: Field, flag: Flag, settings: Sequence[str]) -> Choice | None:
    places = places_in(field.current, flag)
    if not (flag.suggestion and places) or flag.kind in NAMING_KINDS:
        return None
    text = replaced(field.current.text, places, flag.suggestion)
    return Choice(
        "suggested",
        "e",
        f"Try “{flag.suggestion}”",
        "You see it before it is saved.",
        "revise",
        text=text,
    )
