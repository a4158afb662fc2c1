"""The ways to train a model, by name. Each is imported only when it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from classifiers.codes import CODES
from classifiers.contract import Classifier, ModelError
from classifiers.corpus import Corpus
from classifiers.models.files import RECIPE as DEFAULT
from classifiers.research.paper import STAGES

RECIPES = (DEFAULT, *STAGES)


class TrainedModel(Classifier, Protocol):
    def save(self, directory: Path) -> None:
        """Write the model so that `classifiers.store.load` reads it back."""


def trainer(recipe: str) -> Callable[[Corpus], TrainedModel]:
    if recipe == DEFAULT:
        from classifiers.models.training.cascade import train_cascade

        return train_cascade
    if recipe in STAGES:
        from classifiers.research.paper.training import Training

        return lambda corpus: Training(corpus).model(recipe)
    raise ModelError(f"There is no recipe named {recipe}. Choose from: {', '.join(RECIPES)}.")


def codes_given_by(recipe: str) -> tuple[str, ...]:
    return CODES if recipe == DEFAULT else STAGES[recipe].codes
