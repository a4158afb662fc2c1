"""Read a table of biographies."""

from pathlib import Path

from ..gender import named_gender, subject_gender
from ..results import AuditError
from ..tables import read_rows, several, tidy_name
from .occupations import field_of
from .people import Biography

MAX_BIOGRAPHIES = 200_000
_ALIASES = {
    "text": ["biography", "biographical note", "description", "lead", "overview"],
    "lead": ["overview"],
    "gender": ["sex"],
    "occupation": ["occupations", "profession", "job"],
    "id": ["person id", "identifier"],
    "name": ["person", "full name"],
}


def read_biographies(path: Path, column: str = "") -> list[Biography]:
    """One biography a row. Without a gender column, the text's pronouns give the gender.

    The paper studies overviews, so a lead comes before the full text unless `column` names one.
    """
    biographies = []
    optional = ["gender", "occupation", "field", "id", "name", *([] if column else ["lead"])]
    for _, row in read_rows(path, [column or "text"], optional, _ALIASES):
        whole = row[column or "text"]
        text = row.get("lead") or whole
        occupation = tidy_name("".join(several(row.get("occupation", ""))[:1]))
        field = tidy_name(row.get("field", "")).capitalize() or field_of(occupation)
        if text:
            gender = (
                named_gender(tidy_name(row["gender"])) if "gender" in row else subject_gender(whole)
            )
            key, name = row.get("id", ""), row.get("name", "")
            biographies.append(Biography(text, gender, key, name, occupation or field, field))
        if len(biographies) > MAX_BIOGRAPHIES:
            raise AuditError(f"A table may have up to {MAX_BIOGRAPHIES:,} biographies.")
    if not biographies:
        raise AuditError("The table has no biographies.")
    return biographies
