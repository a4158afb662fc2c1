"""Text for which we have no element: prose is read under its own label, and the rest is named."""

import re
from functools import lru_cache

from .elements import OTHER
from .records import FieldRecord, ReadLog
from .status import NO, YES, says_internal

OTHER_NAME = "Other Form of Name"
LONGEST_LABEL = 80
MOST_NAMED = 60
# An import shows only its first fifty messages.
LATEST_PLACE = 40

# Tells a box from other places, such as the pages of an article in MARC's 773 $g.
CONTAINER = re.compile(r"(box|folder|carton)\b", re.IGNORECASE)

_ADDRESS = re.compile(r"\b(?:[a-z]{2,8}://|www\.|urn:|ark:|doi:|info:)\S+", re.I)
# Letters that stand alone, unlike those in "MS12a", "img_01" or "scan.tif".
_WORD = re.compile(r"(?<![\w.])[^\W\d_]{3,}(?!\w|\.\w)|[^\W\d_\x00-\u2e7f]")
_NO_VALUE = NO | YES | {"null", "none", "nan"}
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_+")
_PRIVATE_LABEL = re.compile(
    r"\b(donors?|depositors?|lenders?|vendors?|sellers?|dealers?|owners?|contacts?|next of kin"
    r"|address(es)?|addr|street|post ?code|zip|e ?mail|(tele)?phone|tel|mobile|fax"
    r"|prices?|costs?|paid|payments?|purchased?|valu(e|es|ation|ations)|insur\w+|invoices?|apprais\w+"
    r"|locations?|loc|shelf|shelves|shelving|shelf ?mark|bay|vault|strong ?room|stor(e|age)"
    r"|bar ?codes?|log ?ins?|user ?(name|id)s?|passwords?|initials|modifier|operator"
    r"|catalogu?(er|uer)s?|archivists?|curators?|admin(?! hist)|administrative notes?"
    r"|workflow|to ?do"
    r"|(created|modified|entered|edited|updated|added|changed|checked|catalogu?ed|input) by"
    r"|accessions?|acc|acq\w*|receiv\w+|loans?|conserv\w+|secur\w+|legal|gdpr|dpa|foi"
    r"|data protection|personal|privacy|sensitiv\w+|closure|redact\w+|medical|readers?|enquir\w+"
    r"|adresse|prix|preis|standort|cote de rangement|donateur)\b"
    # Systems run their words together, as in "homeloc" and "sourceaddress".
    r"|donor|depositor|address|email|phone|price|location|login|staff|internal\b|(home|temp|perm)loc"
)
_DIGIT_OR_AT = re.compile("[0-9@]")
_CONTACT_DETAILS = re.compile(
    r"\w@[\w-]+\.\w|\b(?i:tel|telephone|phone|mobile)\b[.: ]+[+(]?\d"
    r"|(?<![\w/.-])(\+\d{1,3}[ \d()]{9,}|\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}"
    r"|0\d{2,4} \d{3,4} ?\d{3,4})(?![\w/-])"
    r"|, [A-Z][a-z]+,? [A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
)


def is_prose(text: str) -> bool:
    """Whether it has a word, and is more than a code, a number, a link or a yes or no."""
    words = _ADDRESS.sub(" ", text) if ":" in text or "www." in text.lower() else text
    return text.lower() not in _NO_VALUE and bool(_WORD.search(words))


@lru_cache(maxsize=4096)
def label_of(name: str) -> str:
    """A tag or heading as words: "Brief Description" for BriefDescription."""
    words = " ".join(_WORD_BOUNDARY.sub(" ", name).split())[:LONGEST_LABEL].rstrip(": ")
    return words[:1].upper() + words[1:]


@lru_cache(maxsize=4096)
def suggests_private(label: str) -> bool:
    words = re.sub(r"[\W_]+", " ", label_of(label).lower())
    return says_internal(words) or bool(_PRIVATE_LABEL.search(words))


def staff_marking(label: str, text: str) -> str:
    """What hides text of unknown meaning, in words that a person can overrule. Blank if nothing."""
    if suggests_private(label):
        return kept_for_staff(label)
    has_details = _DIGIT_OR_AT.search(text) and _CONTACT_DETAILS.search(text)
    return f"Contact details under “{label}”" if has_details else ""


def kept_for_staff(label: str) -> str:
    return f"Text under “{label}”, which may be for staff"


def other_field(label: str, text: str, internal: bool = False) -> FieldRecord:
    """`internal` is the source's own word, which nobody here can overrule."""
    marking = "" if internal else staff_marking(label, text)
    return FieldRecord(
        OTHER, text, internal=internal or bool(marking), marking=marking, label=label
    )


def report_left_out(read_log: ReadLog) -> None:
    """Name what a reader counted in `read_log.left_out`."""
    if names := list(read_log.left_out):
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        read_log.messages.insert(
            LATEST_PLACE,
            f"Kept in the file, but not read or reviewed: {', '.join(names[:MOST_NAMED])}{more}.",
        )
