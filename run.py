#!/usr/bin/env python3
"""Install Catalog Review in .venv and start it.

python3 run.py [--port N] [--no-browser]   start the application
python3 run.py test                        run the linter, the type checker and the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> None:
    if status := subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT):
        sys.exit(status)


def install(requirements: str) -> None:
    """Do nothing, and need no network, if these versions were installed from this folder."""
    wanted = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    digest = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()
    stamp = VENV / f"{requirements}.installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing. The first time, this takes a few minutes.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = ["python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run(*pip, "--requirement", requirements)
    run(*pip, "--no-deps", "--editable", ".")
    stamp.write_text(digest)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Catalog Review needs Python 3.11 or newer: https://www.python.org/downloads/")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
    elif arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        run("python", "-m", "tests.checks", *arguments[1:])
    else:
        install("requirements.txt")
        serve = [str(PROGRAMS / "catalog-review"), "serve", *arguments]
        if os.name != "nt":
            # The server takes this process's place, so whatever stops one stops the other.
            os.execv(serve[0], serve)
        sys.exit(subprocess.call(serve))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
