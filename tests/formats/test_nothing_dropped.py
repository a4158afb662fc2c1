"""Each run of words in a sample file is in a field or a fact of a unit, or its element is named."""

import html
import re
import unicodedata

import pymarc
import pytest
from lxml import etree

from catalog_review.core.formats import registry
from catalog_review.core.formats.markup.decoding import utf8_chunks
from catalog_review.core.formats.records import FormatError, ReadLog

# They are read as codes, or belong to the protocol.
AS_CODES = {"language", "languageTerm", "leader", "controlfield", "CatalogueStatus", "header"}
AS_CODES |= {"request", "responseDate", "resumptionToken", "error", "unitdatestructured"}
AS_CODES |= {"040 $b", "041 $a", "082 $a"}


def letters(text):
    shown = html.unescape(re.sub(r"</?[a-z]+\b[^<>]*>", "", text))
    return re.sub(r"[\W\d_]+", "", unicodedata.normalize("NFC", shown).casefold())


def runs_in_xml(path):
    """Yield each run of text with the names of the elements around it."""
    data = re.sub(rb"<\?xml[^>]*>|[\x00-\x08\x0b\x0c\x0e-\x1f]", b"", b"".join(utf8_chunks(path)))
    root = etree.fromstring(data.strip(), etree.XMLParser(recover=True, resolve_entities=False))

    def walk(node, names):
        name = node.tag.rpartition("}")[2].rpartition(":")[2]
        names = [*names, name, node.get("tag")]
        if name == "subfield":
            names.append(f"{node.getparent().get('tag')} ${node.get('code')}")
        if node.get("code") in ("6", "8") or node.find("{*}header[@status]") is not None:
            return
        for key, value in node.items() if name.startswith("dao") else ():
            if key.endswith("title"):
                yield value, names
        for key, value in node.items():
            key = key.rpartition("}")[2]
            is_worded = key.lower() in ("title", "linktitle", "displaylabel", "althead")
            if is_worded and not name.startswith("dao") and len(re.findall("[a-z]{3} ", value)) > 1:
                yield value, [name, f"{key} attributes"]
        yield node.text or "", names
        for child in node:
            if isinstance(child.tag, str):
                yield from walk(child, names)
            elif child.tag is etree.Comment and re.search("[a-z]{3} [a-z]{3}", child.text):
                yield child.text, [name, "comments"]
            yield child.tail or "", names

    return walk(root, [])


def runs_in_marc(path):
    with path.open("rb") as file:
        for record in filter(None, pymarc.MARCReader(file, hide_utf8_warnings=True)):
            for field in record.get_fields():
                for code, value in field.subfields:
                    if code not in "68":
                        yield value, [field.tag, f"{field.tag} ${code}"]


def dropped(path):
    format, read_log = registry.detect(path), ReadLog()
    units = list(registry.read(path, format, read_log))
    said = [
        part
        for unit in units
        for part in (unit.identifier, unit.reference_code, unit.dates, unit.container, unit.level)
        + tuple(str(value) for value in unit.extra.values())
        + tuple(part for field in unit.fields for part in (field.text, *(field.authority or ())))
    ]
    whole = set(map(letters, said))
    together = " ".join(whole)
    [listing] = [text for text in read_log.messages if "not read or reviewed" in text] or [": "]
    named = set(listing.partition(": ")[2].removesuffix(".").replace("further ", "").split(", "))
    for run, names in runs_in_marc(path) if format == "marc21" else runs_in_xml(path):
        if not run.strip() or (named | AS_CODES).intersection(names):
            continue
        is_language = names[-2] == "langmaterial" and len(run.split()) < 4
        if (words := letters(run)) not in whole and not is_language and words not in together:
            yield names[-4:], run.strip()[:80]


@pytest.mark.parametrize("folder", ["catalogues", "other-systems", "cases/reading"])
def test_every_run_of_words_is_read_or_named(shared, folder):
    checked = 0
    for path in sorted((shared / folder).rglob("*")):
        # The reference reader garbles the mislabelled records, which have tests of their own.
        if path.suffix in (".xml", ".mrc") and not re.match("marc-(latin1|marc8)", path.name):
            try:
                assert not list(dropped(path))[:5], path.name
            except FormatError:
                assert path.name in ("adlib.xml", "calm-cp1252-says-utf8.xml")
            checked += 1
    assert checked >= 5
