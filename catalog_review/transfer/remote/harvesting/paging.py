"""Page through an OAI-PMH list by resumption token."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from catalog_review.core.errors import Refused
from catalog_review.core.formats.markup.oai import OaiError
from catalog_review.core.text.wording import digest
from catalog_review.transfer.remote.harvesting import protocol
from catalog_review.transfer.remote.harvesting.protocol import Reply

MOST_RESTARTS = 2


@dataclass(frozen=True)
class ListCursor:
    """How far a list has been read. It is kept in the job's cursor."""

    # The first request's arguments.
    arguments: dict[str, str]
    token: str = ""
    pages: int = 0
    records: int = 0
    total: int = 0
    began: str = ""
    finished: bool = False
    restarts: int = 0
    # A digest of an earlier page, by which a list that runs in a circle is noticed.
    landmark: int = 0

    @property
    def lists_everything(self) -> bool:
        return "from" not in self.arguments


@contextmanager
def next_page(url: str, verb: str, place: ListCursor) -> Iterator[tuple[Reply | None, ListCursor]]:
    """The page and the place after it. There is no page if the list must be started again."""
    arguments = {"resumptionToken": place.token} if place.token else place.arguments
    with ExitStack() as downloads:
        try:
            reply = downloads.enter_context(protocol.ask(url, verb, arguments))
        except OaiError as error:
            # Tokens expire, and importing a record twice changes nothing.
            if error.code != "badResumptionToken" or place.restarts >= MOST_RESTARTS:
                raise
            reply = None
        restarted = ListCursor(place.arguments, restarts=place.restarts + 1)
        yield reply, _after(place, reply) if reply else restarted


def _after(place: ListCursor, reply: Reply) -> ListCursor:
    # Some repositories use one token for every page, so the records count as well.
    mark = digest("page", reply.resumption_token, *reply.identifiers)
    if mark == place.landmark:
        raise Refused("The repository keeps sending the same page, so its list has no end.")
    pages = place.pages + 1
    return replace(
        place,
        token=reply.resumption_token,
        finished=not reply.resumption_token,
        pages=pages,
        records=place.records + len(reply.headers),
        total=reply.list_size or place.total,
        began=place.began or (reply.sent_at.isoformat() if reply.sent_at else ""),
        landmark=mark if pages.bit_count() == 1 else place.landmark,
    )
