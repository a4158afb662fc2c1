"""What every format can hold as a heading, a source and a URI."""

import re

from catalog_review.core.errors import Refused
from catalog_review.core.formats.headings import entries_in, key_of, source_code
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.text import clean_text, one_line
from catalog_review.flagging.headings.models import LONGEST_HEADING

LONGEST_URI = 500
_SOURCE = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")
_URI = re.compile(rf'[^\s<>"]{{1,{LONGEST_URI}}}')
# The vocabulary that an address belongs to.
_SOURCES_OF_URIS = {
    "id.loc.gov/authorities/subjects/": "lcsh",
    "id.loc.gov/authorities/names/": "lcnaf",
    "id.loc.gov/authorities/genreForms/": "lcgft",
    "id.worldcat.org/fast/": "fast",
    "vocab.getty.edu/aat/": "aat",
    "viaf.org/viaf/": "viaf",
}


def checked_heading(text: str) -> str:
    text = _line(text)
    if len(text) > LONGEST_HEADING:
        raise Refused(f"A heading can have at most {LONGEST_HEADING} characters.")
    if not entries_in(text):
        raise Refused("A heading needs at least one word.")
    if "|" in text or entries_in(text) != [(0, len(text))]:
        raise Refused(f"Give one heading. In “{text}”, a ; or | would start another.")
    if not all(key_of(text)):
        raise Refused(f"“{text}” has dashes with no words before or after them.")
    return text


def checked_authority(source: str, uri: str) -> tuple[str, str]:
    source, uri = source_code(_line(source)), _line(uri)
    if source and not _SOURCE.fullmatch(source):
        raise Refused(
            f"“{source[:60]}” is not a code. Give the source's code, such as lcsh, fast or local."
        )
    if uri and not _URI.fullmatch(uri):
        raise Refused(f"A URI has no spaces, and at most {LONGEST_URI} characters.")
    known = (code for address, code in _SOURCES_OF_URIS.items() if f"//{address}" in uri)
    return source or next(known, ""), uri


def _line(text: str) -> str:
    try:
        return one_line(clean_text(text))
    except FormatError as error:
        raise Refused(str(error)) from None
