"""The files of a default model, and the version that they have with a language's rules."""

import hashlib
import json
from importlib import metadata
from pathlib import Path

import numpy as np

from classifiers import manifest
from classifiers.engine.language import Language
from classifiers.models.crf import Crf
from classifiers.models.first_format import rule_weights_by_position
from classifiers.models.svm import Svms
from classifiers.models.tagger import LinguisticTagger

RECIPE = "default"
RULE_WEIGHTS = "rule-weights.json"
# A change to this code or these libraries may change what the same rules and weights find.
_SOURCES = ("context.py", "embedded_html.py", "engine/*.py", "languages/*.py", "models/*.py")
_LIBRARIES = ("textblob", "py3langid")


def write(directory: Path, tagger: LinguisticTagger, crf: Crf, svms: Svms) -> None:
    def fill(folder: Path) -> None:
        arrays = dict(vars(svms))
        rule_weights = json.dumps(arrays.pop("rule_weights"), indent=1, sort_keys=True)
        (folder / RULE_WEIGHTS).write_bytes(f"{rule_weights}\n".encode())
        for name, stage in {"tagger": vars(tagger), "crf": vars(crf), "svms": arrays}.items():
            np.savez_compressed(folder / f"{name}.npz", **stage)

    manifest.write_model(directory, RECIPE, fill)


def read(directory: Path) -> tuple[LinguisticTagger, Crf, Svms]:
    def arrays(name: str) -> dict[str, np.ndarray]:
        with np.load(directory / f"{name}.npz") as stored:
            return dict(stored)

    is_first_format = manifest.read_manifest(directory).format == 1
    svms = arrays("svms")
    if is_first_format:
        rule_weights = rule_weights_by_position(svms["weights"])
    else:
        rule_weights = json.loads((directory / RULE_WEIGHTS).read_bytes())
    tagger, crf = LinguisticTagger(**arrays("tagger")), Crf(**arrays("crf"))
    return tagger, crf, Svms(**svms, rule_weights=rule_weights)


def version(directory: Path, language: Language) -> str:
    """A hash of the weights, and one of the rules, the word lists and the code that runs them."""
    package = Path(__file__).parents[1]
    paths = sorted((path for glob in _SOURCES for path in package.glob(glob)), key=Path.as_posix)
    # Parsed data and text mode, so that neither comments in data nor line endings count.
    sources = [path.read_text(encoding="utf-8") for path in paths]
    content = json.dumps([language.files, sources, list(map(metadata.version, _LIBRARIES))])
    digest = hashlib.sha256(content.encode()).hexdigest()
    return f"{manifest.parse_manifest(directory).version}-{digest[:12]}"
