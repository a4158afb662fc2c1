"""Address checks, time-outs and retries for OAI-PMH and ArchivesSpace.

`requests` is imported where it is used, because it would slow the start of every command.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.utils import timezone

from catalog_review.core.errors import Refused
from catalog_review.core.jobs.run import Run, TryLater

if TYPE_CHECKING:
    from requests import Response

# To connect, and between bytes. A server may take minutes to compose a large finding aid.
TIMEOUTS = (15.0, 300.0)
MOST_FAILURES = 5
MOST_WAITS = 50
# Of the records that did not come, a result names this many.
MOST_EXAMPLES = 5
LONGEST_WAIT_SECONDS = 24 * 3600


class Unavailable(Refused):
    """The other system cannot answer now, but may later."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def check_address(url: str) -> None:
    import requests

    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        requests.Request("GET", url).prepare()
    except ValueError:
        is_web = False
    if not is_web or re.search(r"\s", url):
        raise Refused("Give a web address that begins with https:// or http://.")
    if "@" in parts.netloc:
        raise Refused("Leave the name and password out of the address.")


@contextmanager
def connection_errors(url: str) -> Iterator[None]:
    """Put network faults into words. The libraries' own may repeat what was sent."""
    import requests
    import urllib3

    host = urlsplit(url).hostname
    try:
        yield
    except requests.exceptions.SSLError as error:
        if "CERTIFICATE" not in str(error):
            raise Refused(
                f"No secure connection to {host} could be made. If it has none, begin the address "
                "with http://."
            ) from None
        raise Refused(f"The security certificate of {host} could not be verified.") from None
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise Unavailable(f"{host} did not answer in time.") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise Unavailable(f"{host} could not be reached, or broke off its reply.") from None


def check_available(response: "Response") -> None:
    if response.status_code >= 500 or response.status_code in (408, 429):
        host = urlsplit(response.url).hostname
        raise Unavailable(
            f"{host} is busy or out of order (status {response.status_code}).",
            _seconds(response.headers.get("Retry-After", "").strip()),
        )


def _seconds(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - timezone.now()).total_seconds()
    except (ValueError, TypeError, OverflowError):
        return None


def retry_delay(tries: int) -> float:
    return 15 * 2 ** min(tries, 6)


def answered(
    run: Run, done: int | None = None, total: int | None = None, **progress: Any
) -> AbstractContextManager[None]:
    """A step that stores an answer, so the count of failed tries starts again."""
    return run.step({**run.cursor, "tries": 0, **progress}, done, total)


@contextmanager
def retrying(run: Run) -> Iterator[None]:
    """Postpone the job while the other system is unavailable, a limited number of times."""
    try:
        yield
    except Unavailable as fault:
        tries = run.cursor.get("tries", 0) + 1
        seconds = retry_delay(tries) if fault.retry_after is None else fault.retry_after
        most = MOST_FAILURES if fault.retry_after is None else MOST_WAITS
        gives_up = tries >= most or seconds > LONGEST_WAIT_SECONDS
        with run.step(cursor={**run.cursor, "tries": 0 if gives_up else tries}):
            pass
        if gives_up:
            raise Refused(f"{fault} Try again later.") from None
        raise TryLater(str(fault), max(seconds, 1)) from None
