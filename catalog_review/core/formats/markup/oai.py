"""The OAI-PMH envelope around records of any format."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from ..records import FormatError, ReadLog
from .decoding import utf8_chunks
from .nodes import Node
from .parser import Parser
from .unknown import name_contents

_ENVELOPE = frozenset({"record", "OAI-PMH"})
# What the protocol says of itself, and the header that EAD's reader accounts for.
_ACCOUNTED_FOR = frozenset("header request responseDate resumptionToken error ead".split())
NO_RECORDS = "The repository replied that no records match the request."
LEFT_OUT = "The repository left out a record that it cannot supply in this format."


class OaiError(FormatError):
    """The reply is one of the protocol's errors."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(f"The repository replied with the error {code}. {text}".strip())
        self.code = code


def parser_for(names: Collection[str], read_log: ReadLog, locate: bool = False) -> Parser:
    return Parser(_ENVELOPE.union(names), read_log, locate)


def read(path: Path, names: Collection[str], read_log: ReadLog) -> Iterator[Node]:
    return contents(parser_for(names, read_log), utf8_chunks(path), read_log)


def contents(parser: Parser, chunks: Iterable[bytes], read_log: ReadLog) -> Iterator[Node]:
    """Yield the released elements that are not envelope, and note what the envelope says."""
    for node in parser.parse(chunks):
        if node.name == "OAI-PMH":
            read_reply(node, read_log)
            name_contents(node, read_log, _ACCOUNTED_FOR)
        elif node.name == "record" and (header := node.find("header")):
            if header.get("status") == "deleted":
                read_log.deleted_oai_identifiers.append(header.text("identifier"))
            else:
                name_contents(node, read_log, _ACCOUNTED_FOR)
        elif _is_about_a_record(node):
            read_log.left_out["about"] += 1
        else:
            yield node
    name_contents(parser.document, read_log, _ACCOUNTED_FOR)


def _is_about_a_record(node: Node) -> bool:
    """<about> may hold Dublin Core on a record's rights, which describes nothing in the archive."""
    return node.parent is not None and node.parent.name == "about"


def header_of(node: Node) -> Node | None:
    """Return the header of the OAI record that holds an element."""
    for ancestor in node.ancestors():
        if ancestor.name == "record":
            return ancestor.find("header")
    return None


def identifier_of(node: Node) -> str:
    header = header_of(node)
    return header.text("identifier") if header else ""


def is_deleted(node: Node) -> bool:
    header = header_of(node)
    return header is not None and header.get("status") == "deleted"


def read_reply(reply: Node, read_log: ReadLog) -> None:
    """Note the resumption token, and raise OaiError for an error that spoils the whole reply."""
    for error in reply.elements("error"):
        if error.get("code") != "noRecordsMatch":
            raise OaiError(error.get("code"), error.text())
        read_log.messages.append(NO_RECORDS)
    for listing in reply.elements("ListRecords", "ListIdentifiers"):
        read_log.resumption_token = listing.text("resumptionToken")
        # AtoM puts one in place of each finding aid that is not in its cache.
        for error in listing.elements("error"):
            if error.get("code") != "cannotDisseminateFormat":
                raise OaiError(error.get("code"), error.text())
            read_log.messages.append(LEFT_OUT)


def records_of(path: Path) -> Iterator[tuple[str, bytes | None]]:
    """Each record's identifier, and its markup in UTF-8 or None if it is deleted."""
    with tempfile.TemporaryFile() as utf8:
        utf8.writelines(utf8_chunks(path))
        for record in Parser({"record"}, ReadLog()).parse(utf8_chunks(path)):
            if header := record.find("header"):
                is_gone = header.get("status") == "deleted"
                yield header.text("identifier"), None if is_gone else _standing_alone(record, utf8)


def _standing_alone(record: Node, utf8: IO[bytes]) -> bytes:
    """The record as it was written, with the namespaces that its reply declared for it."""
    declared = {
        name: value
        for above in reversed(list(record.ancestors()))
        for name, value in above.attributes.items()
        if name.startswith("xmlns")
    }
    attributes = "".join(f" {n}={quoteattr(v)}" for n, v in (declared | record.attributes).items())
    start = utf8.seek(record.elements()[0].start)
    content = utf8.read(record.close - start)
    return f"<{record.tag}{attributes}>".encode() + content + f"</{record.tag}>\n".encode()


def write_reply(records: Iterable[bytes], url: str, out: IO[bytes]) -> None:
    """One reply that lists all these records, as `records_of` gives them."""
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">\n'
        f"<responseDate>{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}</responseDate>\n"
        f"<request>{escape(url)}</request>\n<ListRecords>\n".encode()
    )
    out.writelines(records)
    out.write(b"</ListRecords>\n</OAI-PMH>\n")
