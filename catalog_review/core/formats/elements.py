"""The descriptive elements that are kept as text, in the order in which they are shown."""

# Text for which the others have no place. Each such field has a label of its own.
OTHER = "other"

ELEMENTS = {
    "title": "Title",
    "creator": "Creator",
    "extent": "Extent and Medium",
    "abstract": "Abstract",
    "content_warning": "Content Warning",
    "biography": "Biographical / Historical",
    "archival_history": "Archival History",
    "acquisition": "Source of Acquisition",
    "scope": "Scope and Contents",
    "appraisal": "Appraisal",
    "accruals": "Accruals",
    "arrangement": "Arrangement",
    "access": "Conditions of Access",
    "reproduction": "Conditions of Reproduction",
    "physical": "Physical Characteristics",
    "finding_aids": "Finding Aids",
    "originals": "Location of Originals",
    "copies": "Location of Copies",
    "related": "Related Material",
    "publication": "Publication Note",
    "note": "Note",
    OTHER: "Other Text",
    "context_note": "Context Note",
    "subject": "Access Point",
    "processing": "Processing Information",
    "rules": "Rules or Conventions",
}

# The models learn from these four, as the corpus has no others.
TRAINED_ELEMENTS = ("title", "scope", "biography", "processing")
# Notes that explain old wording have to quote it. Term lists read every element.
CLASSIFIED_ELEMENTS = tuple(
    element for element in ELEMENTS if element not in ("context_note", "content_warning", "extent")
)
