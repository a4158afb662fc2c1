"""Some platforms have no wheel for python-crfsuite, gensim or psycopg2."""

import json
import os

import pytest
from django.urls import reverse
from packaging.requirements import Requirement

from tests.installation import ROOT

OPTIONAL = {"python-crfsuite", "sklearn-crfsuite", "gensim", "psycopg2-binary"}


@pytest.mark.parametrize(
    ("system", "machine", "python", "installed"),
    [
        ("linux", "x86_64", "3.12", OPTIONAL),
        ("win32", "AMD64", "3.13", OPTIONAL),
        ("darwin", "arm64", "3.14", OPTIONAL - {"gensim"}),
        ("darwin", "x86_64", "3.12", {"gensim", "psycopg2-binary"}),
        ("win32", "ARM64", "3.13", set()),
        ("linux", "x86_64", "3.15", {"psycopg2-binary"}),
    ],
)
def test_the_lock_file_leaves_out_only_what_has_no_wheel(system, machine, python, installed):
    platform = {"sys_platform": system, "platform_machine": machine, "python_full_version": python}
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    locked = [Requirement(line) for line in lines if line[0] != "#"]
    names = {one.name for one in locked if not one.marker or one.marker.evaluate(platform)}
    assert names & OPTIONAL == installed


def test_the_main_job_runs_without_them(install, tmp_path):
    hiding = tmp_path / "hiding"
    hiding.mkdir()
    for module in ("pycrfsuite", "sklearn_crfsuite", "gensim", "psycopg2"):
        (hiding / f"{module}.py").write_text(f"raise ModuleNotFoundError(name={module!r})")
    installation = install("migrate", PYTHONPATH=f"{hiding}{os.pathsep}{ROOT}", DATABASE_URL="")
    rows = [f"{n},Letter from Mrs John Orde,Omission" for n in range(6)]
    rows += [f"{n},Photograph of a man,Stereotype" for n in range(6, 12)]
    (installation.folder / "coded.csv").write_text("\n".join(["id,text,codes", *rows]))
    (installation.folder / "list.csv").write_text("\n".join(["Reference,Title,Note", *rows]))

    installation.run("import_catalog", "list.csv")
    installation.run("export_catalog", "--out", "exported")
    installation.run("report", "--out", "report.html")
    installation.run("backup", "--out", "backup.zip")
    installation.serve()
    assert "Mrs John Orde" in installation.first_account().get(reverse("review:index")).text

    installation.run("train", "coded.csv", "--recipe", "baseline", "--out", "baseline")
    first = installation.run("classify", "coded.csv", "--model", "baseline").stdout.splitlines()[0]
    assert json.loads(first)["codes"] == ["Omission"]
    for recipe, library in {"default": "sklearn-crfsuite", "cascade2": "gensim"}.items():
        refused = installation.run(
            "train", "coded.csv", "--recipe", recipe, "--out", "m", check=False
        )
        assert refused.returncode and library in refused.stderr
        assert "Traceback" not in refused.stderr
