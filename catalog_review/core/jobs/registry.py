"""The kinds of job. Each app declares its own in its jobs.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from catalog_review.core.jobs.models import Job, Lane
from catalog_review.core.jobs.run import Run

Handler = TypeVar("Handler", bound=Callable[[Run], Any])


class Event(Enum):
    """What can happen to units. Higher layers follow events, so lower ones need not know them."""

    # Imported, revised, moved, withdrawn, or made internal or public.
    TEXT_CHANGED = auto()
    # Classified, flagged, decided on, or a version restricted.
    FLAGS_CHANGED = auto()


@dataclass(frozen=True)
class JobKind:
    handler: Callable[[Run], Any]
    title: str
    lane: Lane
    follows: Event | None


@dataclass(frozen=True)
class Outcome:
    """What came of a job. One that ran to its end may still have done nothing that was asked."""

    url: str
    # In place of "Finished", if that would mislead.
    problem: str = ""
    summary: str = ""
    # Its own page has the way to go on, as when that needs a password.
    retries_there: bool = False


OutcomeReader = Callable[[Sequence[Job]], dict[int, Outcome]]

KINDS: dict[str, JobKind] = {}
OUTCOME_READERS: dict[str, OutcomeReader] = {}
PERIODIC_TASKS: list[Callable[[], None]] = []


def job(
    kind: str, title: str, lane: Lane = Lane.BULK, follows: Event | None = None
) -> Callable[[Handler], Handler]:
    """Declare a handler. It must be safe to repeat, and may return a dict as the job's result."""

    def register(handler: Handler) -> Handler:
        KINDS[kind] = JobKind(handler, title, lane, follows)
        return handler

    return register


def outcome_of(*kinds: str) -> Callable[[OutcomeReader], OutcomeReader]:
    """Declare a function that gives the outcomes of such jobs, by id, for the Jobs page."""

    def register(reader: OutcomeReader) -> OutcomeReader:
        OUTCOME_READERS.update(dict.fromkeys(kinds, reader))
        return reader

    return register


def periodic(function: Callable[[], None]) -> Callable[[], None]:
    """Declare a quick function to call about once a minute, such as one that queues a job."""
    PERIODIC_TASKS.append(function)
    return function
