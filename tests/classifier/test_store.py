import json
import shutil
import subprocess
import sys

import pytest

from classifiers import store
from classifiers.contract import ModelError


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(store.SHIPPED, tmp_path / "model")


def test_shipped_model_is_small_and_has_the_version_of_its_manifest(model):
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
        store.write_model(folder, "default", fail)
    assert store.load(folder).version == store.shipped_version()
    assert list(folder.parent.iterdir()) == [folder]


def test_a_model_replaces_a_model_but_nothing_else(folder):
    def write(aside):
        (aside / "weights").write_text("1")

    version = store.write_model(folder, "other", write)
    assert store.read_manifest(folder).version == version != store.shipped_version()
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="notes.txt"):
        store.write_model(folder, "other", write)
    assert (folder / "notes.txt").read_text() == "mine"
