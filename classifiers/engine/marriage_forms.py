"""Compile the regular expressions in a language's marriages.toml."""

import re
from functools import cache

from classifiers.codes import FEMININE
from classifiers.engine.language import Language

_SPACE = r"[^\S\n]"
# Looser than the tokenizer's classes, which take ten times as long to compile this often.
_UPPER, _LOWER = r"[^\W\d_a-zß-ÿ]", r"[^\W\d_A-Z]"


class MarriageForms:
    def __init__(self, language: Language) -> None:
        file, any_of = language.files["marriages.toml"], language.any_of
        plain = rf"(?:{any_of('surname_prefix')}|<prefix>)?{_UPPER}{_LOWER}+"
        word = rf"(?:{plain}(?:-{plain})?|{_UPPER}{{2,}})"
        part = rf"(?:{any_of('abbreviation')}\.|{word}(?!\d)|{_UPPER}\b\.?)"
        link = rf"(?:{_SPACE}(?:{any_of('listed_particle')}{_SPACE}){{0,2}}|(?<={_UPPER}\.))"
        name = rf"(?<![\w'’-])(?>{part}(?:{link}{part}){{0,6}})"
        # Edith (Garrow) Orde
        hers = rf"{name}(?:{_SPACE}\({plain}\){_SPACE}{plain})?"
        titles = language.words("address", "rank", "listed_sure_title", "listed_title")
        self._parts = file["parts"] | {
            **{role: f"(?P<{role}>{name})" for role in ("husband", "surname")},
            **{role: f"(?P<{role}>{hers})" for role in ("wife", "spouse")},
            "family": rf"(?P<family>{word}(?:{_SPACE}{word})?)",
            "job": any_of("job", "gendered_job"),
            "kin": _one_of(language.words("kin")),
            "kinswoman": _one_of(language.words("kin", gender=FEMININE)),
            "wife_title": rf"(?={_UPPER}){_one_of(language.words('wife_title'))}",
            "title": _one_of(titles),
        }
        cues = {
            kind: [choice for word in words.split() for choice in _cue(language, word)]
            for kind, words in file["cues"].items()
        }
        self.cues = {kind: re.compile("|".join(own)) for kind, own in cues.items()}
        self.cue = re.compile("|".join(sorted(set().union(*cues.values()))))
        self.forms = {
            kind: list(map(self._compiled, forms)) for kind, forms in file["forms"].items()
        }
        self.before = {key: self._compiled(rf"{form}\Z") for key, form in file["before"].items()}
        self.others = {key: self._compiled(form) for key, form in file["others"].items()}
        # A full stop after an initial or an abbreviation ends no sentence.
        self.sentence_end = re.compile(
            rf"\b(?:{any_of('abbreviation')}|{_UPPER})\.|(?P<end>[.!?][\"”’)]?{_SPACE}*(?={_UPPER})|\n+)"
        )

    def _compiled(self, form: str) -> re.Pattern[str]:
        expanded = 1
        while expanded:
            form, expanded = re.subn(r"(?<!\?P)<(\w+)>", lambda part: self._parts[part[1]], form)
        return re.compile(form.replace(" ", f"(?:{_SPACE}++)"), re.MULTILINE)


@cache
def marriage_forms(language: Language) -> MarriageForms:
    return MarriageForms(language)


def _one_of(words: frozenset[str]) -> str:
    return rf"\b(?i:{'|'.join(map(re.escape, sorted(words, reverse=True)))})\b"


def _cue(language: Language, word: str) -> list[str]:
    """Each choice opens with a plain letter, which lets a search skip most of a text."""
    if not word.startswith("<"):
        return [word, word.capitalize()]
    titles = language.words(word.strip("<>"))
    return [rf"{spelt}\b" for title in titles for spelt in (title.capitalize(), title.upper())]
