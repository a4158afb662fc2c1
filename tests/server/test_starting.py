import errno
import socket
import subprocess

import pytest
import requests

from catalog_review.transfer.exchange.importing import intake
from tests.installation import children_of
from tests.programs import wait_until


def running(process_id):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(process_id)], capture_output=True, text=True
    )
    return state.stdout.strip()[:1] not in ("", "Z")


def test_the_first_start_is_safe_and_its_worker_ends_with_it(install):
    installation = install()
    server = installation.serve()

    home = requests.get(installation.url, allow_redirects=False)
    assert home.headers["Location"].startswith("/account/login/")
    assert "script-src 'self';" in home.headers["Content-Security-Policy"]
    assert requests.get(installation.url, headers={"Host": "other.example"}).status_code == 400
    assert "URLconf" not in requests.get(f"{installation.url}/nowhere").text
    assert requests.post(installation.first_link(), {"username": "a"}).status_code == 403
    assert (installation.data / "secret-key").stat().st_mode & 0o077 == 0
    assert "Load the sample" in installation.first_account().get("/").text

    (worker,) = children_of(server)
    server.kill()
    wait_until(lambda: not running(worker), what="the worker to end")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/catalog"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port"),
        ("SECRET_KEY", "hunter2"),
        ("TZ", "Europe/Lundon"),
        ("CATALOG_REVIEW_URL", "review.example.org"),
        ("CATALOG_REVIEW_LEASE_SECONDS", "soon"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(install, name, value):
    done = install(**{name: value}).run("serve", check=False)

    assert done.returncode and name in done.stderr
    assert "Traceback" not in done.stderr and "hunter2" not in done.stderr


def test_a_port_in_use_is_named(install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = install("migrate").run("serve", "--port", port, "--no-browser", check=False)
    assert done.returncode and f"Cannot listen on port {port}" in done.stderr


def test_behind_an_https_proxy(install):
    installation = install("migrate", CATALOG_REVIEW_URL="https://review.example.org")
    installation.run("check", "--deploy", "--fail-level", "WARNING")
    installation.serve()
    login = f"{installation.url}/account/login/"
    host = {"Host": "review.example.org"}

    plain = requests.get(login, headers=host, allow_redirects=False)
    secure = requests.get(
        login, headers={**host, "X-Forwarded-Proto": "https"}, allow_redirects=False
    )

    assert plain.headers["Location"] == "https://review.example.org/account/login/"
    assert secure.status_code == 200 and "Secure" in secure.headers["Set-Cookie"]
    assert "max-age" in secure.headers["Strict-Transport-Security"]
    assert installation.first_link().startswith("https://review.example.org/")


def test_a_page_says_plainly_that_the_disk_is_full(db, client_as, archivist, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(intake, "store_file", full)
    client = client_as(archivist)
    client.raise_request_exception = False
    page = client.post("/exchange/sample/")
    assert page.status_code == 503 and "The disk is full" in page.text
