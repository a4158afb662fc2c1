"""Load a saved model of any recipe, or the one that ships."""

import json
from pathlib import Path
from typing import Any

from classifiers.contract import Classifier
from classifiers.languages import ENGLISH
from classifiers.manifest import EVALUATION, parse_manifest
from classifiers.models import files
from classifiers.models.cascade import Cascade

SHIPPED = Path(__file__).with_name("shipped")


def load(directory: Path | str | None = None) -> Classifier:
    directory = Path(directory or SHIPPED)
    if parse_manifest(directory).recipe == files.RECIPE:
        return Cascade.load(directory, ENGLISH)
    # The paper's recipes need scikit-learn, which is slow to import.
    from classifiers.research.paper.cascade import PaperCascade

    return PaperCascade.load(directory)


def shipped_version() -> str:
    return files.version(SHIPPED, ENGLISH)


def read_evaluation(directory: Path | str | None = None) -> dict[str, Any] | None:
    """The cross-validated figures that are kept beside a model, if any."""
    path = Path(directory or SHIPPED) / EVALUATION
    return json.loads(path.read_bytes()) if path.is_file() else None
