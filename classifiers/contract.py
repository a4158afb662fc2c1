"""What every classifier takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from classifiers.codes import CODES

# The ids of an examination's features are below this.
FEATURE_SPACE = 2**30
# These end the name key of someone whom the text calls a woman, and of a man's partial name.
WOMAN, MAN = " (woman)", " (man)"


class Priority(StrEnum):
    """Whether an archivist should spend time on a flag. A code says only what the wording is."""

    # A reader may be hurt, or a person is hidden.
    HIGH = "high"
    # Most teams would look, and many would change it.
    MEDIUM = "medium"
    # True to a code, but seldom acted on.
    LOW = "low"

    def moved(self, steps: int) -> "Priority":
        """So many steps higher, or lower if negative, as far as there are any."""
        order = list(Priority)
        return order[min(max(order.index(self) - steps, 0), len(order) - 1)]


class ModelError(Exception):
    """A model or a corpus cannot be used. The message is written for the user."""


class Markup(NamedTuple):
    """Words that the source marks as a person, or else as a body, a place or a work."""

    start: int
    end: int
    is_person: bool


@dataclass(frozen=True, slots=True)
class Description:
    text: str
    field: str = "Scope and Contents"
    # The language of description as the source declares it ("fre", "en-GB", "Dutch"), if it does.
    language: str = ""
    # Read only by a model that has adapted to an archive's own fonds.
    fonds: str = ""
    # What `detection.language_of_fonds` gave. It decides where the text is too short to tell.
    fonds_language: str = ""
    markup: tuple[Markup, ...] = ()


# Never changed once made. Freezing would triple the cost of making one.
@dataclass(unsafe_hash=True, slots=True)
class Span:
    """Coded words: text[start:end]."""

    code: str
    start: int
    end: int
    reason: str
    kind: str = ""
    score: float = 1.0
    # Neutral wording, where there is one.
    suggestion: str = ""
    # For a name: the offsets of the pronouns, titles and roles that gave it its code.
    evidence: tuple[tuple[int, int], ...] = ()
    priority: Priority = Priority.LOW
    # On a full name and on a flag for a partial one: equal where they may be one person.
    name_key: str = ""


@dataclass(frozen=True, slots=True)
class Prediction:
    """A code applies when it has a span. Scores also cover bias codes that do not apply."""

    spans: tuple[Span, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)
    # False for text that the model cannot read, which is not the same as clean.
    assessed: bool = True

    @property
    def codes(self) -> list[str]:
        found = {span.code for span in self.spans}
        return [code for code in CODES if code in found]


@dataclass(frozen=True, slots=True)
class Examination:
    """A prediction with its workings, for a model that adapts to local decisions."""

    prediction: Prediction
    # By bias code. Above zero means flagged.
    margins: dict[str, float]
    # The distinct ids of the features that the description has.
    features: np.ndarray
    # By bias code, what a flag would point at, best first, whether or not it was raised.
    candidates: dict[str, tuple[Span, ...]]


class Classifier(Protocol):
    @property
    def version(self) -> str:
        """At most 64 characters, and different whenever the output may differ."""

    def classify(self, descriptions: Sequence[Description]) -> list[Prediction]:
        """One prediction for each description, whatever else is in the batch."""
