"""Read the catalogue's biographical notes as biographies."""

import re

from classifiers.languages import ENGLISH

from ..gender import subject_gender
from ..wording.occupations import first_occupation
from ..wording.people import Biography
from ..wording.words import counted_words
from .units import current_units, texts_by_unit

# "Ann B. Vale (1850-1920) was" or "Ann Vale, painter": it finds notes on the same person.
_OPENING_NAME = re.compile(
    rf"(?!{ENGLISH.any_of('opens_no_name')} )(?:[A-Z][\w.'’-]* )+[A-Z][\w'’-]+"
)


def catalogue_biographies() -> list[Biography]:
    """One biography for each unit with a note in English, or in no stated language."""
    english = current_units().filter(description_language__in=["", "eng"])
    biographies: dict[str, Biography] = {}
    for unit, notes in texts_by_unit(["biography"], english):
        text = "\n\n".join(notes)
        if text not in biographies:
            name = match[0] if (match := _OPENING_NAME.match(text)) else ""
            field = first_occupation(word.form for word in counted_words(text, name))
            gender = subject_gender(text)
            biographies[text] = Biography(text, gender, "", name, field, field, unit)
    return list(biographies.values())
