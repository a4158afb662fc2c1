"""The product as users run it: real commands and processes, on a data folder of its own."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg2
import requests

from tests.programs import free_port, listening, need_program, wait_until

ROOT = Path(__file__).resolve().parents[1]
PASSWORD = "quill and vellum 1893"


def children_of(process):
    command = [need_program("pgrep"), "-P", str(process.pid)]
    found = subprocess.run(command, capture_output=True, text=True)
    return [int(child) for child in found.stdout.split()]


class Installation:
    def __init__(self, folder, program=(sys.executable, "-m", "catalog_review"), **variables):
        self.folder = folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.program = list(program)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("DJANGO_")}
        self.environment = {**inherited, "CATALOG_REVIEW_DATA": str(self.data), **variables}

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def start(self, *arguments, program=None, **options):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*(program or self.program), *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
        self.processes.append(process)
        return process

    def serve(self, **options):
        server = self.start("serve", "--port", self.port, "--no-browser", **options)
        self.wait_until_healthy()
        return server

    def wait_until_healthy(self):
        wait_until(lambda: listening(self.port) and self.health().ok, what="/healthz")

    def health(self):
        return requests.get(f"{self.url}/healthz", timeout=60)

    def connect(self):
        if url := self.environment.get("DATABASE_URL"):
            return psycopg2.connect(url)
        return sqlite3.connect(self.data / "catalog.sqlite3", timeout=60)

    def rows(self, query):
        with closing(self.connect()) as connection, connection:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall()

    def ask(self, query):
        """One value from its database."""
        return self.rows(query)[0][0]

    def idle(self):
        return not self.rows("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') LIMIT 1")

    def log(self):
        return (self.folder / "log").read_text()

    def first_link(self):
        return re.findall(r"\S+/account/link/\S+", self.log())[-1]

    def first_account(self):
        """A signed-in session of the first manager."""
        session = Session(self.url)
        details = {"name": "Fictional Manager", "username": "manager"}
        path = self.first_link().removeprefix(self.url)
        session.get(path)
        session.post(path, {**details, "password": PASSWORD, "again": PASSWORD})
        return session

    def kill(self, process):
        """As a power cut would: the process and all that it started."""
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def close(self):
        for process in self.processes:
            self.kill(process)


class Session:
    """A browser without the pages: cookies and the CSRF token."""

    def __init__(self, url):
        self.url = url
        self.http = requests.Session()

    def get(self, path, **options):
        response = self.http.get(self.url + path, timeout=120, **options)
        response.raise_for_status()
        return response

    def post(self, path, data=None, **options):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"], **options.pop("headers", {})}
        response = self.http.post(self.url + path, data, headers=headers, timeout=120, **options)
        response.raise_for_status()
        return response
