"""The answers by which catalogues say that a description is public. Any other answer hides it."""

import re

from .records import UnitRecord

LONGEST_ANSWER = 120


def _listed(answers: str) -> frozenset[str]:
    return frozenset(answer.strip() for answer in answers.split(","))


NO = _listed("false, no, n, 0, 0.0, f, faux, falsch, falso, onwaar, non, nein, nee")
YES = _listed("true, yes, y, 1, 1.0, t, vrai, wahr, verdadero, vero, waar, oui, ja, sì, sí")
_PUBLISHED = _listed(
    "published, publish, public, open, external, online, live, visible, released, publié, publiée,"
    " publicado, publicada, publicat, pubblicato, veröffentlicht, gepubliceerd, cyhoeddwyd,"
    " opublikowany, publicerad, objavljeno, unrestricted, not restricted"
)
# EAD 1.0 calls every finding aid a draft, and a finished one an "edited-full-draft".
_FINISHED = _listed(
    "catalogued, cataloged, complete, completed, final, finished, approved, done, validé,"
    " edited full draft"
)

# The public answers, by what is asked.
TO_STATUS = _PUBLISHED | _FINISHED
TO_PUBLISH = _PUBLISHED | YES | {"✓", "✔", "☑"}
# A column such as "Confidential" is left empty where nothing is.
TO_INTERNAL = NO | _listed(", none, open, public, unrestricted, not restricted, not confidential")
TO_ARCHIVESSPACE = _listed("t, 1, true")

_INTERNAL = re.compile(
    r"(?<!\bnot )\b(intern(al|e)?|private|staff(only)?|restricted|hidden|confidential|suppress(ed)?"
    r"|embargo(ed)?|unpublished|closed|sensitive|withh[eo]ld|hide|(office|in house|admin) use"
    r"|(not|non|no|don t|never)( for| to be| on)?( the)? ?(publi\w+|display\w*|show\w*|web\w*"
    r"|online|release\w*))\b"
)


def marking(question: str, answer: str, public: frozenset[str]) -> str:
    """What hides a description, in words that a person can overrule. Blank if nothing does."""
    answer = " ".join(answer.split())
    if re.sub(r"[\s_-]+", " ", answer.casefold()).removesuffix(".") in public and answer != ".":
        return ""
    return f"{question}: {answer[:LONGEST_ANSWER] or '(empty)'}"


def mark(unit: UnitRecord, found: str, internal: bool = False) -> None:
    """Hide a unit under a marking, if there is one. Without `internal` it is only unpublished."""
    if found:
        unit.markings.append(found)
        unit.internal |= internal
        unit.draft |= not internal


def says_internal(words: str) -> bool:
    """Whether a heading or a status says that its text is for staff."""
    return bool(_INTERNAL.search(re.sub(r"[\W_]+", " ", words.lower())))
