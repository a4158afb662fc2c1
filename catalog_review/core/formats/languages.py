"""Languages as ISO 639-2/B codes, whichever way a source names them."""

import re

# Each code, then its two-letter and terminology codes, then its names.
_KNOWN = """
eng en english anglais engels englisch; fre fr fra french français francais frans französisch;
ger de deu german deutsch allemand duits; dut nl nld dutch nederlands néerlandais;
spa es spanish español espagnol; ita it italian italiano italien; por pt portuguese português;
lat la latin latijn; gre el ell greek; heb he hebrew; ara ar arabic; rus ru russian;
pol pl polish; chi zh zho chinese; jpn ja japanese; kor ko korean; wel cy cym welsh cymraeg;
gla gd gaelic; gle ga irish; sco scots; swe sv swedish; dan da danish; nor no norwegian;
fin fi finnish; ice is isl icelandic; cze cs ces czech; hun hu hungarian; hrv hr croatian;
rum ro ron romanian; tur tr turkish; per fa fas persian; hin hi hindi; urd ur urdu;
san sa sanskrit; yid yi yiddish; ukr uk ukrainian; cat ca catalan; mao mi mri maori māori
"""
_CODES = {name: row.split()[0] for row in _KNOWN.split(";") for name in row.split()}
_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,4})?")
_NO_LANGUAGE = {"und", "zxx", "mul"}


def language_codes(text: str) -> list[str]:
    """Return the languages in a code ("en-GB") or in words ("In English and French")."""
    text = text.strip().lower()
    if found := _CODE.fullmatch(text):
        return [] if found[1] in _NO_LANGUAGE else [_CODES.get(found[1], found[1])]
    words = re.findall(r"\w+", text.replace("latin script", ""))
    # Short words are codes only in a list of codes: "is" and "no" are also English.
    only_codes = all(word in _CODES for word in words)
    names = (word for word in words if word in _CODES and (only_codes or len(word) > 3))
    return list(dict.fromkeys(_CODES[name] for name in names))
