"""A small client for ArchivesSpace's API."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from django.views.decorators.debug import sensitive_variables

from catalog_review.core.errors import Refused
from catalog_review.core.formats.archivesspace.records import Json, Rejected
from catalog_review.core.formats.other_text import label_of
from catalog_review.transfer.remote import network

if TYPE_CHECKING:
    from requests import Response

_NOT_THE_API = (
    "The address does not answer as ArchivesSpace's API, which usually ends in /api or :8089."
)
_SHUT_OUT = (
    "The server does not let this computer in (status {}). Many open ArchivesSpace's API only to "
    "listed computers, so ask whoever runs it to add this one."
)
SUPPRESSED = "The record is suppressed in ArchivesSpace, which lets nobody change it."
# Someone is waiting for a page, or nothing depends on the answer.
_SHORT_TIMEOUT = 20


class Stale(Exception):
    """Someone saved the record after it was fetched."""


class Duplicate(Rejected):
    """Another agent or subject has this wording already."""

    def __init__(self, uri: str) -> None:
        super().__init__(
            f"ArchivesSpace already has a record with this wording or authority id ({uri}). "
            "Merge the two there."
        )
        self.uri = uri


class Forbidden(Rejected):
    """The account lacks a permission."""


class Client:
    def __init__(self, url: str, token: str = "") -> None:
        # Loaded here because it would add a quarter to the start of every command.
        from asnake.client import ASnakeClient

        self._url = url
        # By default ArchivesSnake reads a file in the home folder and signs in again as "admin".
        self._snake = ASnakeClient(config_file="", baseurl=url, retry_with_auth=False)
        if token:
            self._snake.session.headers["X-ArchivesSpace-Session"] = token

    @sensitive_variables()
    def log_in(self, username: str, password: str) -> str:
        """Return a session that expires. ArchivesSnake's own login asks for a lasting one."""
        path = f"users/{quote(username, safe='')}/login"
        form = {"password": password, "expiring": "true"}
        response = self._call("post", path, data=form, timeout=_SHORT_TIMEOUT)
        _check_admission(response)
        if response.status_code == 403:
            raise Refused("ArchivesSpace did not accept that username and password.")
        reply = _json(response)
        if not isinstance(reply, dict) or not isinstance(reply.get("session"), str):
            raise Refused(_NOT_THE_API)
        return reply["session"]

    def version(self) -> "Response":
        """It needs no session."""
        return self._call("get", "version", timeout=_SHORT_TIMEOUT)

    def log_out(self) -> None:
        """A session that cannot be ended expires by itself."""
        with suppress(Refused):
            self._call("post", "logout", timeout=_SHORT_TIMEOUT)

    def get(self, uri: str, **parameters: Any) -> Any:
        return _result(self._call("get", uri, params=parameters))

    def repositories(self) -> list[Json]:
        """All of them, whether or not the account may read their records."""
        listed = self.get("repositories")
        if not isinstance(listed, list):
            raise Refused(_NOT_THE_API)
        return [one for one in listed if re.fullmatch(r"/repositories/[0-9]+", one["uri"])]

    def clock(self) -> int:
        """The server's time in seconds, which is what it dates its changes by."""
        try:
            return int(parsedate_to_datetime(self.version().headers["Date"]).timestamp())
        except (KeyError, ValueError):
            return int(time.time())

    def numbers(self, path: str, modified_since: int = 0) -> set[int]:
        """The ids in a list. Unlike pages, they do not shift when someone deletes a record."""
        listed = self.get(path, all_ids="true", modified_since=modified_since)
        if not isinstance(listed, list) or not all(isinstance(one, int) for one in listed):
            raise Refused(_NOT_THE_API)
        return set(listed)

    def create(self, path: str, record: Json) -> str:
        """Returns the URI of the new record, or of the one that has its wording already."""
        try:
            return _result(self._call("post", path, json=record))["uri"]
        except Duplicate as existing:
            return existing.uri

    def save(self, uri: str, record: Json) -> int | None:
        """Send a whole record, since what is left out is erased. Returns its new lock_version."""
        return _result(self._call("post", uri, json=record)).get("lock_version")

    def _call(self, method: str, path: str, **options: Any) -> "Response":
        options.setdefault("timeout", network.TIMEOUTS)
        with network.connection_errors(self._url):
            # A redirect would carry the password or the session to another address.
            response = getattr(self._snake, method)(path, allow_redirects=False, **options)
        # 500 is a fault with one record, which must not hold up the others.
        if response.status_code != 500:
            network.check_available(response)
        return response


def find_api(url: str) -> str:
    """People know the address of the staff pages. No password goes to anything but the API."""
    parts = urlsplit(url)
    origin, steps = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/").split("/")
    bases = ("/".join(steps[:length]) for length in (len(steps), 3, 2, 1))
    paths = [*(path for base in bases for path in (base, f"{base}/api")), "/staff/api"]
    responses = []
    for path in dict.fromkeys(paths):
        responses.append(response := Client(origin + path).version())
        if response.text.startswith("ArchivesSpace ("):
            return origin + path
    if parts.scheme == "http" and responses[0].headers.get("Location", "").startswith("https:"):
        raise Refused("The server wants https:// at the start of the address.")
    for response in responses:
        _check_admission(response)
    raise Refused(
        f"{_NOT_THE_API} It is not the address of the staff or public pages. Whoever runs your "
        "ArchivesSpace can tell you it."
    )


def _check_admission(response: "Response") -> None:
    """ArchivesSpace's own refusals are JSON. Any other comes from a server in front of it."""
    if response.status_code in (401, 403) and _json(response) is None:
        raise Refused(_SHUT_OUT.format(response.status_code))


def _result(response: "Response") -> Any:
    _check_admission(response)
    status = response.status_code
    if status == 409 and "suppressed" in response.text:
        raise Rejected(SUPPRESSED)
    if status == 409:
        raise Stale
    if status == 412:
        raise Refused("The ArchivesSpace session has ended. Sign in again to go on.")
    if status == 403:
        raise Forbidden("Your ArchivesSpace account has no permission for this record.")
    if status == 404:
        raise Rejected("ArchivesSpace no longer has this record, or has suppressed it.")
    if status == 500:
        raise Rejected("ArchivesSpace had a fault with this record. Its log has the details.")
    reply = _json(response)
    if status == 400 and isinstance(reply, dict):
        if isinstance(error := reply.get("error"), dict) and error.get("conflicting_record"):
            raise Duplicate(error["conflicting_record"][0])
        raise Rejected(f"ArchivesSpace finds the record invalid. {_in_words(error)[:500]}")
    if status != 200 or reply is None:
        raise Refused(_NOT_THE_API)
    return reply


def _in_words(error: Any) -> str:
    """It may be about any part of the record, such as one that a newer version requires."""
    if isinstance(error, dict):
        return " ".join(f"{label_of(key)}: {_in_words(one)}." for key, one in error.items())
    return "; ".join(map(str, error)) if isinstance(error, list) else str(error)


def _json(response: "Response") -> Any:
    try:
        return response.json()
    except ValueError:
        return None
