import shutil

import pytest

from benchmarks.fictional_catalogue import write_finding_aid
from tests.deployment.team import UNITS, flags_of
from tests.installation import Installation

FINDING_AIDS = 4


@pytest.fixture(scope="session")
def finding_aid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finding-aids")
    return lambda number: write_finding_aid(folder / f"{number}.xml", UNITS, seed=number)


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory, finding_aid, prepared_data):
    """undisturbed(n) gives the flags of finding aid n after an import in which nothing fails."""
    installation = Installation(tmp_path_factory.mktemp("undisturbed"))
    shutil.copytree(prepared_data("migrate"), installation.data)
    installation.run("import_catalog", *map(finding_aid, range(FINDING_AIDS)))
    installation.run("export_flags", "--out", "flags.csv")
    sheet = (installation.folder / "flags.csv").read_text(encoding="utf-8")
    assert len(flags_of(sheet, 0)) > UNITS / 20
    return lambda number: flags_of(sheet, number)
