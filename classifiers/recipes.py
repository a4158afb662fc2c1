"""The ways to train a model, by name. Each is imported only when it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from classifiers.codes import CODES, LINGUISTIC_CODES, NAME_CODES, OCCUPATION
from classifiers.contract import Classifier, ModelError
from classifiers.corpus import DESCRIPTION_CODES, Corpus

DEFAULT = "default"
# Whether each has the Linguistic Classifier, and the Person Name and Occupation Classifier.
STAGES = {
    "baseline": (False, False),
    "cascade1": (True, True),
    "cascade2": (True, False),
    "cascade3": (False, True),
}
PAPER_RECIPES = tuple(STAGES)
RECIPES = (DEFAULT, *PAPER_RECIPES)


class TrainedModel(Classifier, Protocol):
    def save(self, directory: Path) -> None:
        """Write the model so that `classifiers.store.load` reads it back."""


Trainer = Callable[[Corpus], TrainedModel]


def trainer(recipe: str) -> Trainer:
    """The function that trains this recipe."""
    if recipe == DEFAULT:
        from classifiers.default import train

        return train
    if recipe in PAPER_RECIPES:
        from classifiers.paper.training import Training

        return lambda corpus: Training(corpus).model(recipe)
    raise ModelError(f"There is no recipe named {recipe}. Choose from: {', '.join(RECIPES)}.")


def codes_given_by(recipe: str) -> tuple[str, ...]:
    if recipe == DEFAULT:
        return CODES
    has_linguistic, has_names = STAGES[recipe]
    return (
        *(LINGUISTIC_CODES if has_linguistic else ()),
        *((*NAME_CODES, OCCUPATION) if has_names else ()),
        *DESCRIPTION_CODES,
    )
