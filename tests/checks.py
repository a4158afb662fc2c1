"""Everything that `python3 run.py test` checks. Arguments go to pytest."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.programs import find_program

PROGRAMS = Path(sys.executable).parent
SOURCE = ["catalog_review", "classifiers", "benchmarks", "manage.py", "run.py"]


def main(pytest_arguments):
    pytest = ["pytest", "-q", "-n", "2", "--dist", "loadgroup", "-ra", *pytest_arguments]
    steps = [
        (["ruff", "check", "."], {}),
        (["ruff", "format", "--check", "."], {}),
        (["lint-imports"], {}),
        (["mypy", *SOURCE], {}),
        (pytest, {"TEST_DATABASE": "sqlite"}),
    ]
    if find_program("initdb") or os.environ.get("CI"):
        steps.append(([*pytest, "--database-tests"], {"TEST_DATABASE": "postgresql"}))
    else:
        print("Skipping the run on PostgreSQL: it is not installed.")

    # mypy loads the settings, which must not touch anyone's real data folder.
    with tempfile.TemporaryDirectory() as data:
        common = {**os.environ, "CATALOG_REVIEW_DATA": data, "OMP_NUM_THREADS": "1"}
        # The tests start many processes, which would each compile the product again.
        common.pop("PYTHONDONTWRITEBYTECODE", None)
        for (program, *arguments), variables in steps:
            print("==", *variables.values(), program, *arguments, flush=True)
            if status := subprocess.call([PROGRAMS / program, *arguments], env=common | variables):
                sys.exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
