"""Map occupations to fields of work."""

from collections.abc import Iterable

from classifiers.languages import ENGLISH

FIELD_OF = {
    job.strip(): field
    for field, jobs in ENGLISH.tables["fields_of_work"].items()
    for job in jobs.split(",")
}
_SUBJECTS = ENGLISH.words("subject_of_study")


def first_occupation(words: Iterable[str]) -> str:
    """The field of the first occupation among a biography's words, or ""."""
    jobs = (word for word in words if word not in _SUBJECTS)
    return next((FIELD_OF[job] for job in jobs if job in FIELD_OF), "")


def field_of(occupation: str) -> str:
    """The field that an occupation belongs to. One that is not listed is a field by itself."""
    listed = (FIELD_OF[word] for word in reversed(occupation.split()) if word in FIELD_OF)
    return next(listed, occupation.capitalize())
