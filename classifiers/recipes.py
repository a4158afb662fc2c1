"""The ways to train a model, by name. Each is imported only when it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from classifiers.contract import Classifier, ModelError
from classifiers.corpus import Corpus

DEFAULT = "default"
PAPER_RECIPES = ("baseline", "cascade1", "cascade2", "cascade3")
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
