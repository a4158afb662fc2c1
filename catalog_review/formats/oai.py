"""The OAI-PMH envelope around records of any format."""

from collections.abc import Collection, Iterable, Iterator

from .markup.nodes import Node
from .markup.parser import Parser
from .records import Findings, FormatError

_ENVELOPE = frozenset({"record", "OAI-PMH"})
NO_RECORDS = "The repository replied that no records match the request."


class OaiError(FormatError):
    """The reply is one of the protocol's errors."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(f"The repository replied with the error {code}. {text}".strip())
        self.code = code


def parser_for(names: Collection[str], findings: Findings, locate: bool = False) -> Parser:
    return Parser(_ENVELOPE.union(names), findings, locate)


def contents(parser: Parser, chunks: Iterable[bytes], findings: Findings) -> Iterator[Node]:
    """Yield the released elements that are not envelope, and note what the envelope says."""
    for node in parser.parse(chunks):
        if node.name == "OAI-PMH":
            read_reply(node, findings)
        elif node.name == "record" and (header := node.find("header")):
            if header.get("status") == "deleted":
                findings.deleted_oai_identifiers.append(header.text("identifier"))
        elif not _is_about_a_record(node):
            yield node


def _is_about_a_record(node: Node) -> bool:
    """<about> may hold Dublin Core on a record's rights, which describes nothing in the archive."""
    return node.name == "dc" and any(above.name == "about" for above in node.ancestors())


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


def read_reply(reply: Node, findings: Findings) -> None:
    """Note the resumption token, and raise OaiError for any error but an empty list."""
    for error in reply.elements("error"):
        if error.get("code") != "noRecordsMatch":
            raise OaiError(error.get("code"), error.text())
        findings.messages.append(NO_RECORDS)
    findings.resumption_token = reply.text("ListRecords", "resumptionToken")
