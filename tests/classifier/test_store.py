import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from classifiers import manifest, store
from classifiers.contract import Description, ModelError
from classifiers.models.adaptation.adapter import Adapted, Adapter


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(store.SHIPPED, tmp_path / "model")


def test_shipped_model_is_small_and_has_the_version_that_is_read_without_loading_it(model):
    assert model.version == store.shipped_version()
    assert sum(path.stat().st_size for path in store.SHIPPED.iterdir()) < 25_000_000


def test_classifying_imports_no_training_library():
    script = (
        "import sys; from classifiers import store, contract;"
        "store.load().classify([contract.Description('Mrs Garrow')]);"
        "print({'sklearn', 'scipy', 'nltk', 'gensim', 'torch', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("crf.npz", b"cut short", "crf.npz is missing or has changed"),
        ("svms.npz", None, "svms.npz is missing or has changed"),
        ("manifest.json", None, "not a model folder"),
        ("manifest.json", b"[]", "cannot be read as a model's manifest"),
        (
            "manifest.json",
            json.dumps({"recipe": "default", "format": 0, "checksums": {}}).encode(),
            "has format 0",
        ),
    ],
)
def test_a_damaged_model_is_refused_with_its_cause(folder, name, content, message):
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        store.load(folder)


def test_a_failed_write_leaves_the_earlier_model(folder):
    def fail(aside):
        raise OSError("disk full")

    with pytest.raises(ModelError, match="disk full"):
        manifest.write_model(folder, "default", fail)
    assert store.load(folder).version == store.shipped_version()
    assert list(folder.parent.iterdir()) == [folder]


def test_a_model_replaces_a_model_but_nothing_else(folder):
    def write(aside):
        (aside / "weights").write_text("1")

    version = manifest.write_model(folder, "other", write)
    assert manifest.read_manifest(folder).version == version != store.shipped_version()
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="notes.txt"):
        manifest.write_model(folder, "other", write)
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.fixture(scope="module")
def first_format(tmp_path_factory):
    """Models and a local model that the first release made from fictional text, and its output."""
    folder = tmp_path_factory.mktemp("first-format")
    with zipfile.ZipFile(Path(__file__).with_name("first-format.zip")) as archive:
        archive.extractall(folder)
    return folder, json.loads((folder / "recorded.json").read_text())


def scores_of(model, recorded):
    predictions = model.classify([Description(text, fonds="A") for text in recorded["texts"]])
    return [prediction.scores["Omission"] for prediction in predictions]


@pytest.mark.parametrize("recipe", ["default", "baseline"])
def test_a_model_of_the_first_format_scores_as_it_did(first_format, recipe):
    folder, recorded = first_format
    assert scores_of(store.load(folder / recipe), recorded) == pytest.approx(recorded[recipe])


def test_a_local_model_of_the_first_format_scores_as_it_did(first_format):
    folder, recorded = first_format
    base, stored = store.load(folder / "default"), Adapter.from_json(recorded["adapter"])
    carried = Adapted(base, stored.carried_from(recorded["version"]), "local")
    assert scores_of(carried, recorded) == pytest.approx(recorded["adapted"])
    assert scores_of(Adapted(base, stored, "local"), recorded) != pytest.approx(recorded["adapted"])
