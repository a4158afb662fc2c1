"""The baseline and the three cascades of Havens et al., kept as the comparison."""

from pathlib import Path

from classifiers.contract import Classifier


def load(directory: Path) -> Classifier:
    from classifiers.paper.cascade import Cascade

    return Cascade.load(directory)
