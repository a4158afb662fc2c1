"""The words by which catalogues say that a description is not for the public."""

import re

NO = {"false", "no", "n", "0", "0.0", "f", "faux", "falsch", "falso", "onwaar", "non", "nein"}
YES = {"true", "yes", "y", "1", "1.0", "t", "x", "vrai", "wahr", "verdadero", "waar", "oui", "ja"}

# EAD 1.0 calls every finding aid a draft, and a finished one an "edited-full-draft".
_DRAFT = re.compile(
    r"(?<!\bedited full )draft|\bin ?pro(gress|cess)|under revision|un(published|catalogu?ed)"
    r"|not (yet )?(published|catalogu?ed)|brouillon|borrador|rascunho|entwurf|bozza"
)
_INTERNAL = re.compile(
    r"(?<!\bnot )\b(intern(al|e)?|private|staff(only)?|restricted|hidden|confidential|suppressed"
    r"|embargo(ed)?|unpublished|(not|non) ?public|not for publication|do not publish)\b"
)


def says_draft(status: str) -> bool:
    return bool(_DRAFT.search(_words(status)))


def says_internal(status: str) -> bool:
    return bool(_INTERNAL.search(_words(status)))


def says_unpublished(answer: str) -> bool:
    """Whether the answer to "Publish?" is no, in any of the ways that people give it."""
    return answer.strip().lower() in NO or says_draft(answer) or says_internal(answer)


def _words(status: str) -> str:
    return re.sub(r"[\W_]+", " ", status.lower())
