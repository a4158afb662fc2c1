"""Fields of occupation, so that like is compared with like."""

from collections.abc import Iterable

# The paper's ten fields. Forms are neutral ones: "actor" covers "actress".
_FIELDS = {
    "Arts": "actor artist painter sculptor writer author poet novelist playwright dramatist "
    "composer musician singer pianist organist violinist dancer photographer architect designer "
    "illustrator engraver director filmmaker journalist editor translator critic comedian",
    "Business and law": "business businessperson merchant banker manufacturer industrialist "
    "entrepreneur publisher bookseller accountant trader farmer planter law lawyer solicitor "
    "barrister advocate attorney judge",
    "Education": "academic teacher professor lecturer educator educationalist tutor scholar "
    "librarian archivist curator",
    "Military": "military soldier officer admiral colonel lieutenant sailor pilot",
    "Modelling": "model supermodel",
    "Politics": "politician statesperson diplomat senator congressperson councillor mayor governor "
    "activist campaigner reformer suffragist abolitionist",
    "Religion": "religion priest clergyperson bishop archbishop missionary theologian monastic "
    "rabbi imam pastor preacher chaplain",
    "Science and medicine": "scientist physician surgeon doctor nurse midwife chemist physicist "
    "biologist botanist zoologist geologist geneticist mathematician astronomer engineer "
    "naturalist psychiatrist pathologist inventor",
    "Social sciences": "historian economist philosopher sociologist anthropologist archaeologist "
    "psychologist linguist geographer folklorist",
    "Sport": "athlete footballer cricketer golfer swimmer cyclist boxer sportsperson mountaineer",
}
FIELD_OF = {job: field for field, jobs in _FIELDS.items() for job in jobs.split()}


def first_occupation(words: Iterable[str]) -> str:
    """The field of the first occupation among a biography's words, or ""."""
    # These are too often something other than the subject's job.
    subjects = {"business", "law", "military", "religion", "academic", "model"}
    jobs = (word for word in words if word not in subjects)
    return next((FIELD_OF[job] for job in jobs if job in FIELD_OF), "")


def field_of(occupation: str) -> str:
    """The field that an occupation belongs to. One that is not listed is a field by itself."""
    listed = (FIELD_OF[word] for word in reversed(occupation.split()) if word in FIELD_OF)
    return next(listed, occupation.capitalize())
