"""A flag's words in each of their sentences: their setting, and a suggestion that fits."""

from collections.abc import Sequence

from catalog_review.catalog.models import Field
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.text import markup
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.rewording import places_in
from catalog_review.flagging.review.verdicts import NAMING_KINDS, Choice
from classifiers.contract import Description
from classifiers.terms import settings_of
from classifiers.terms.fitting import fitted


def settings_in(field: Field, flag: Flag) -> list[str]:
    """For each place: "name", "title", "quotation" or "". A missing name has none."""
    text, places = field.current.text, places_in(field.current, flag)
    if flag.kind in NAMING_KINDS:
        return [""] * len(places)
    marked = field.markup
    if marked and field.imported_id != field.current_id and field.imported:
        marked = markup.carried(marked, field.imported.text, text)
    description = Description(text, ELEMENTS[field.element], markup=tuple(markup.places_in(marked)))
    return settings_of([description], [places])[0]


def suggestion_for(field: Field, phrase: Sequence[Flag], settings: Sequence[str]) -> Choice | None:
    """Names, titles and quotations are left alone, unless the words stand nowhere else.

    `settings` are those of the phrase's first flag. Another of its flags may have the suggestion.
    """
    flag = next((one for one in phrase if one.suggestion and one.kind not in NAMING_KINDS), None)
    if not flag:
        return None
    if flag != phrase[0]:
        settings = settings_in(field, flag)
    old, places = field.current.text, places_in(field.current, flag)
    plain = [place for place, setting in zip(places, settings, strict=True) if not setting]
    pieces, done = [], 0
    for start, end in sorted(plain or places):
        if (change := fitted(old, start, end, flag.suggestion)) and change[0] >= done:
            pieces += [old[done : change[0]], change[2]]
            done = change[1]
    text = "".join([*pieces, old[done:]])
    if text == old:
        return None
    count = len(pieces) // 2
    hint = "You see the change before it is saved."
    if len(places) > 1:
        hint = f"In {count} of its {len(places)} places. You see it first."
    return Choice("suggested", "e", f"Try “{pieces[1]}”", hint, "revise", text=text)
