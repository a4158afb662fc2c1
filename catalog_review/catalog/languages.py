"""Names of languages by their codes."""

from django.conf.locale import LANG_INFO

from catalog_review.core.formats.languages import language_codes

_NAMES = {
    **{
        code: str(about["name"])
        for tag, about in LANG_INFO.items()
        if len(tag) == 2 and "name" in about
        for code in language_codes(tag)
    },
    "chi": "Chinese",
    "grc": "Ancient Greek",
    "lat": "Latin",
    "mao": "Māori",
    "san": "Sanskrit",
    "sco": "Scots",
    "yid": "Yiddish",
}


def language_name(code: str) -> str:
    return _NAMES.get(code, code)
