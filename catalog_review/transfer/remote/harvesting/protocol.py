"""OAI-PMH requests and replies."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from catalog_review.core.errors import Refused
from catalog_review.core.formats.ead.vocabulary import UNITS
from catalog_review.core.formats.limits import MAX_FILE_BYTES, MEGABYTE
from catalog_review.core.formats.markup import oai
from catalog_review.core.formats.markup.decoding import looks_like_xml, utf8_chunks
from catalog_review.core.formats.markup.nodes import Node
from catalog_review.core.formats.markup.parser import Parser
from catalog_review.core.formats.records import FormatError, ReadLog
from catalog_review.transfer.remote import network

if TYPE_CHECKING:
    from requests import Response

MOST_REDIRECTS = 5
LONGEST_DOWNLOAD_SECONDS = 3600
# Parts of the namespaces or schemas that can be read, the richest first.
_FORMATS = ("ead3.archivists.org", "urn:isbn:1-931666-22-9", "/ead", "marc21/slim", "oai_dc")
_NOT_OAI = "The address does not answer as an OAI-PMH repository. It often ends in /oai or /;oai."


@dataclass(frozen=True)
class RecordHeader:
    identifier: str
    datestamp: str
    is_deleted: bool
    # Of the whole record. Blank in a list of identifiers.
    checksum: str = ""


@dataclass(frozen=True)
class Capabilities:
    # Whether `from` may have a time of day. All take a date.
    has_times: bool
    reports_deletions: bool


@dataclass(frozen=True)
class Reply:
    path: Path
    # The reply without its records.
    envelope: Node
    headers: list[RecordHeader]
    resumption_token: str

    @property
    def identifiers(self) -> list[str]:
        return [header.identifier for header in self.headers]

    @property
    def sent_at(self) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self.envelope.text("responseDate"))
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            return None

    @property
    def list_size(self) -> int:
        token = self.envelope.find("ListRecords", "resumptionToken")
        size = token.get("completeListSize") if token else ""
        return int(size) if size.isdecimal() and len(size) < 12 else 0


@contextmanager
def ask(url: str, verb: str, arguments: dict[str, str] | None = None) -> Iterator[Reply]:
    """Download a reply to a temporary file. Raises OaiError if it is one of the protocol's."""
    with tempfile.TemporaryDirectory(prefix="catalog-review-") as folder:
        path = Path(folder, "reply.xml")
        with (
            network.connection_errors(url),
            _get(url, {"verb": verb, **(arguments or {})}) as response,
        ):
            _save(response, path)
        reply = _read(path)
        if not reply.envelope.elements(verb, "error"):
            raise Refused(_NOT_OAI)
        yield reply


def capabilities_of(url: str) -> Capabilities:
    with ask(url, "Identify") as reply:
        return Capabilities(
            "T" in reply.envelope.text("Identify", "granularity"),
            reply.envelope.text("Identify", "deletedRecord") in ("persistent", "transient"),
        )


def richest_format(url: str) -> str:
    with ask(url, "ListMetadataFormats") as reply:
        offered = list(reply.envelope.descendants("metadataFormat"))
    for mark in _FORMATS:
        for format in offered:
            if mark in f"{format.text('metadataNamespace')} {format.text('schema')}".lower():
                return format.text("metadataPrefix")
    raise Refused("The repository offers none of EAD, MARCXML and Dublin Core.")


def _get(url: str, arguments: dict[str, str]) -> "Response":
    """Follow redirects within the host that the manager chose, and no others."""
    import requests

    host = urlsplit(url).hostname
    for _ in range(MOST_REDIRECTS):
        response = requests.get(
            url,
            arguments,
            headers={"User-Agent": "Catalog Review"},
            timeout=network.TIMEOUTS,
            stream=True,
            allow_redirects=False,
        )
        if not response.is_redirect:
            return response
        response.close()
        url, arguments = urljoin(response.url, response.headers["Location"]), {}
        network.check_address(url)
        if urlsplit(url).hostname != host:
            raise Refused(
                f"The repository has moved to {url.partition('?')[0]}. "
                "If you trust that address, a manager can set it."
            )
    raise Refused("The repository keeps redirecting the request.")


def _save(response: "Response", path: Path) -> None:
    network.check_available(response)
    if response.status_code in (401, 403):
        raise Refused(f"The repository does not let us in (status {response.status_code}).")
    deadline = time.monotonic() + LONGEST_DOWNLOAD_SECONDS
    with path.open("wb") as file:
        while chunk := response.raw.read1(MEGABYTE, decode_content=True):
            file.write(chunk)
            if file.tell() > MAX_FILE_BYTES:
                raise Refused(f"A reply is past the limit of {MAX_FILE_BYTES // MEGABYTE:,} MB.")
            if time.monotonic() > deadline:
                raise network.Unavailable("A reply took more than an hour to arrive.")


def _read(path: Path) -> Reply:
    if not looks_like_xml(path):
        raise Refused(_NOT_OAI)
    read_log = ReadLog()
    parser = Parser(UNITS | {"record"}, read_log)
    try:
        headers = list(_headers_of_records(parser, path))
    except FormatError as error:
        if parser.document.elements() and not parser.document.find("OAI-PMH"):
            raise Refused(_NOT_OAI) from None
        raise Refused(f"The repository's reply cannot be read. {error}") from None
    if not (envelope := parser.document.find("OAI-PMH")):
        raise Refused(_NOT_OAI)
    oai.read_reply(envelope, read_log)
    for listing in envelope.elements("ListIdentifiers"):
        headers += map(_header, listing.elements("header"))
    return Reply(path, envelope, headers, read_log.resumption_token)


def _headers_of_records(parser: Parser, path: Path) -> Iterator[RecordHeader]:
    with tempfile.TemporaryFile() as utf8:
        utf8.writelines(utf8_chunks(path))
        for node in parser.parse(utf8_chunks(path)):
            if node.name == "record" and (header := node.find("header")):
                checksum = sha256()
                for offset in range(utf8.seek(node.start), node.close, MEGABYTE):
                    checksum.update(utf8.read(min(MEGABYTE, node.close - offset)))
                yield _header(header, checksum.hexdigest())


def _header(node: Node, checksum: str = "") -> RecordHeader:
    is_deleted = node.get("status") == "deleted"
    return RecordHeader(node.text("identifier"), node.text("datestamp"), is_deleted, checksum)
