"""The language that a file gives for a term."""

import re
import unicodedata
from operator import itemgetter

from django.conf.locale import LANG_INFO

# DE-BIAS's CSV gives the language only as the end of each term's address.
_DE_BIAS_TERM = re.compile(r"https?://data\.europa\.eu/c4p/data/\w+_([a-z]{2})")
_TAG = re.compile(r"([a-z]{2})(?:[-_]\w+)*")
_NAMES = {
    name.casefold(): code
    for code, about in LANG_INFO.items()
    if len(code) == 2 and "name" in about
    for name in (about["name"], about["name_local"])
}
_NAMES |= {"eng": "en", "dut": "nl", "nld": "nl", "ger": "de", "deu": "de"}
_NAMES |= {"fre": "fr", "fra": "fr", "ita": "it"}
LANGUAGES = sorted(
    (
        (code, about["name"])
        for code, about in LANG_INFO.items()
        if len(code) == 2 and "name" in about
    ),
    key=itemgetter(1),
)


def language_code(text: str) -> str | None:
    """ISO 639-1, from a tag such as en-GB or a name. Empty for none, and None if unknown."""
    text = unicodedata.normalize("NFKC", text).strip(" .\t\r\n").casefold()
    if found := _DE_BIAS_TERM.fullmatch(text) or _TAG.fullmatch(text):
        return found[1]
    return _NAMES.get(text) if text else ""


def language_name(code: str) -> str:
    return str(LANG_INFO.get(code, {}).get("name", code))


def is_de_bias_term(text: str) -> bool:
    return bool(_DE_BIAS_TERM.fullmatch(text.strip()))
