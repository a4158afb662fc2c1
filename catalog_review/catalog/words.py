"""Tokenise and fold text for search, in the same way for both databases."""

import re
import unicodedata

LONGEST_WORD = 60

_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652]")
# Chinese and Japanese have no spaces, so each of their characters is a word.
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_IDEOGRAPHS}]|[^\\W_{_IDEOGRAPHS}]+")
# Three times as quick as the pattern, for the usual text.
_ASCII_FOLDED = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256)).lower()
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


def words_of(text: str) -> list[str]:
    """Lower case, with no accents or punctuation."""
    if text.isascii():
        words = text.encode().translate(_ASCII_FOLDED).decode().split()
    else:
        bare = _MARKS.sub("", unicodedata.normalize("NFKD", text))
        words = _WORD.findall(
            unicodedata.normalize("NFC", bare.casefold().translate(_UNDECOMPOSED))
        )
    is_long = len(text) > LONGEST_WORD or not text.isascii()
    if is_long and max(map(len, words), default=0) > LONGEST_WORD:
        return [word[:LONGEST_WORD] for word in words]
    return words
