"""Words as search sees them. Both databases index this spelling, so they find the same units."""

import re
import unicodedata

LONGEST_WORD = 60

_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652]")
# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_IDEOGRAPHS}]|[^\\W_{_IDEOGRAPHS}]+")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


def words_of(text: str) -> list[str]:
    """Lower case, with no accents or punctuation."""
    if text.isascii():
        folded = text.lower()
    else:
        bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
        folded = unicodedata.normalize("NFC", bare.casefold().translate(_UNDECOMPOSED))
    return [word[:LONGEST_WORD] for word in _WORD.findall(folded)]
