"""Reading, revising and validating, for the tests of the XML and MARC formats."""

import re
from collections import Counter
from datetime import date
from functools import cache

from lxml import etree

from catalog_review.core.formats import registry
from catalog_review.core.formats.records import Edits, ReadLog

EAD2002 = "urn:isbn:1-931666-22-9"
EAD3 = "http://ead3.archivists.org/schema/"


def read(path, read_log=None):
    return list(registry.read(path, registry.detect(path), read_log or ReadLog()))


def export(path, out, units):
    edits = Edits(units, date(2026, 3, 9), "Wording revised & context added")
    registry.write(path, registry.detect(path), edits, out)
    return out


def texts(unit):
    return [(field.element, field.text) for field in unit.fields]


def finding_aid(body, header="", prolog=""):
    return (
        f"{prolog}<ead><eadheader><eadid>X</eadid>{header}</eadheader>"
        f'<archdesc level="fonds">{body}</archdesc></ead>'
    )


def save(folder, content, name="source"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@cache
def _schema(path):
    class LocalXlink(etree.Resolver):
        def resolve(self, url, public_id, context):
            if url.endswith("xlink.xsd"):
                return self.resolve_filename(str(path.with_name("xlink.xsd")), context)

    parser = etree.XMLParser()
    parser.resolvers.add(LocalXlink())
    return etree.XMLSchema(etree.parse(str(path), parser))


def schema_errors(path, shared):
    """Count each kind of error. Finding aids without EAD's namespace are given it."""
    errors = Counter()
    for ead in etree.parse(str(path), etree.XMLParser(resolve_entities=False)).iter("{*}ead"):
        is_ead3 = etree.QName(ead).namespace == EAD3
        if not is_ead3 and etree.QName(ead).namespace != EAD2002:
            for element in ead.iter(etree.Element):
                element.tag = f"{{{EAD2002}}}{etree.QName(element).localname}"
        schema = _schema(shared / "catalogues/schemas" / ("ead3.xsd" if is_ead3 else "ead2002.xsd"))
        schema.validate(ead)
        errors.update(re.sub(r"Expected is.*", "", error.message) for error in schema.error_log)
    return errors
