"""What a flag is about. Gender is one topic, and each category of a term list is another."""

from classifiers.codes import BIAS_CODES

GENDER = "Gender"
# The prefix keeps a category called Stereotype apart from the classifiers' code.
TERM_PREFIX = "Term: "

# The shipped vocabulary's categories, by the address of their guideline page. A flag is known by
# its code, so a label cannot change.
TERM_TOPICS = {
    "race-and-ethnicity": "Race and ethnicity",
    "slavery": "Slavery",
    "indigenous-peoples": "Indigenous peoples",
    "empire-and-colonialism": "Empire and colonialism",
    "incarceration-and-migration": "Incarceration and migration",
    "faith": "Faith",
    "disability": "Disability",
    "mental-health": "Mental health",
    "sexuality-and-gender-identity": "Sexuality and gender identity",
    "class-and-family": "Class and family",
    "praise": "Praise",
}
TOPICS = (GENDER, *TERM_TOPICS.values())


def topic_of(code: str) -> str:
    """An imported list's category and a reviewer's other concern are topics too."""
    return GENDER if code in BIAS_CODES else code.removeprefix(TERM_PREFIX)


def codes_of(topic: str) -> tuple[str, ...]:
    """Every code whose topic this is."""
    own = BIAS_CODES if topic == GENDER else () if topic in BIAS_CODES else (topic,)
    return (*own, TERM_PREFIX + topic)
