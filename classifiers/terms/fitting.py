"""Fit suggested wording to its sentence: number, part of speech, a or an, and capitals."""

import re
from functools import lru_cache

from classifiers.contract import Description
from classifiers.languages import ENGLISH
from classifiers.languages.detection import is_in_language
from classifiers.terms.vocabulary import vocabulary

# Only this much of the text on each side is read.
_REACH = 60
_WORD_BEFORE = re.compile(r"(?<![\w'’.-])([^\W\d_]+)(\s+)\Z")
_WORDS_AFTER = re.compile(r"[ \n-]([^\W\d_]+)(?:[ \n]([^\W\d_]+))?")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n]|--)[\s\"“‘(\[]*\Z")
_VOWEL_SOUND = re.compile(r"(?!eu|one\b|uni[^nm]|u[rst][aeiou])[aeiou]|hono|heir|hour", re.I)
_ALTERNATIVES = re.compile(r"\bor\b|[,;/(\n]|\.\s|\.$")
_BARE_APOSTROPHE = re.compile(r"['’] \w")
_MOST_WORDS = 6
_PERSON = ("person", "people", "persons")


def is_wording(suggestion: str) -> bool:
    """False for advice, or for a choice of wordings."""
    return not _ALTERNATIVES.search(suggestion) and len(suggestion.split()) <= _MOST_WORDS


def in_number_of(words: str, suggestion: str, is_inflected: bool) -> str:
    """The suggestion in the plural or singular, as the words are. "" if they are a verb's form."""
    noun, wording = words.lower().split(), suggestion.split()
    last, at = noun[_head(noun)], _head(wording)
    head = wording[at]
    if is_inflected and last.endswith(("ed", "ing")):
        return ""
    if is_inflected or _is_plural(last):
        if _is_adjective(head) and len(wording) == 1:
            wording.append("people")
        elif not _is_plural(head.lower()) and (is_inflected or _is(head, "human")):
            wording[at] = next(iter(ENGLISH.plurals(head)), head)
    elif head in _PERSON and len(noun) == 1 and ENGLISH.tags.get(last) == "NN":
        wording[at] = "person"
    return " ".join(wording)


def fitted(text: str, start: int, end: int, suggestion: str) -> tuple[int, int, str] | None:
    """The range to replace and its replacement, or None where the suggestion would read wrongly."""
    if not suggestion:
        return None
    words = text[start:end]
    if not is_in_language(ENGLISH, Description(text)):
        return start, end, _in_capitals_of(text, start, end, suggestion)
    before = _WORD_BEFORE.search(text, max(start - _REACH, 0), start)
    after = _WORDS_AFTER.match(text, end)
    previous, following = (
        before[1].lower() if before else "",
        after.groups("") if after else ("", ""),
    )
    if vocabulary().entry_for(words) and _is_inside_a_whole(text, end, before, after):
        return None
    if suggestion.lower() == "they" and after:
        verb = vocabulary().tables["plural_verbs"].get(following[0].lower())
        if not verb:
            is_unchanged = _is(following[0], "function_word", "past_tense", "past_participle")
            return (start, end, _in_capitals_of(text, start, end, "they")) if is_unchanged else None
        end, suggestion = after.end(1), f"{suggestion} {verb}"
    elif text[max(start - 2, 0) : start] == ", " and text.startswith(",", end) and _is_label(words):
        return start, end, suggestion.removesuffix(" person")
    elif not (suggestion := _in_part_of_speech(words, suggestion, previous, following)):
        return None
    wording = _in_capitals_of(text, start, end, suggestion)
    if words.endswith("s") and not wording.endswith("s") and _BARE_APOSTROPHE.match(text, end):
        end, wording = end + 1, f"{wording}{text[end]}s"
    # The A in "Series A slaves" is no article.
    if before and (
        before[1] in ("a", "an", "An", "AN") or before[1] == "A" and _opens(text, before.start())
    ):
        article = "an" if _VOWEL_SOUND.match(wording) else "a"
        if article != previous:
            article = before[1][0] + (article.upper() if wording.isupper() else article)[1:]
            return before.start(), end, article + before[2] + wording
    return start, end, wording


def _is_label(words: str) -> bool:
    """Whether it is an adjective where it stands alone: "Ann Reid, Negro, teacher"."""
    entry = vocabulary().entry_for(words)
    return bool(entry and entry.use_of_things)


def _is_inside_a_whole(
    text: str, end: int, before: re.Match[str] | None, after: re.Match[str] | None
) -> bool:
    """As in "whites-only" and "former slave", or in what may be a name: "Kelder Negro Players"."""
    if before and before[1].lower() == "former":
        return True
    if not after:
        return False
    neighbours = (before[1] if before else "", after[1])
    return text[end] == "-" or all(w.istitle() and not _is(w, "function_word") for w in neighbours)


def _in_part_of_speech(
    words: str, suggestion: str, previous: str, following: tuple[str, ...]
) -> str:
    """One listed word may be a noun here and an adjective there: a Negro, a Negro church."""
    wording, last = suggestion.split(), re.split(r"[\s-]+", words.lower())[-1]
    entry = vocabulary().entry_for(words)
    is_modifier = not _is_plural(last) and _is_described(following[0], following[1])
    if len(wording) == 1 and _is_adjective(suggestion) and " " not in words:
        if (
            entry
            and entry.use.removesuffix(" person").lower() == suggestion.lower() != entry.use.lower()
        ):
            wording.append("person")
        elif previous in ("a", "an") and not is_modifier:
            return f"{suggestion} person"
    if wording[-1].lower() == "person" and len(wording) > 1 and last != "person":
        adjective, of_things = " ".join(wording[:-1]), bool(entry and entry.use_of_things)
        if is_modifier:
            return adjective if of_things or _is(following[0], "human") else ""
        # "The Negro in America" is no one person, and "Negro and white pupils" is no noun.
        is_unclear = previous == "the" and of_things or following[0] in ("and", "or")
        if is_unclear and previous not in ("a", "an"):
            return ""
        return adjective if _is(previous, "being") and of_things else " ".join(wording)
    return (
        ""
        if is_modifier and _head(wording) != -1 and not suggestion.istitle() and entry
        else suggestion
    )


def _is_described(word: str, next_word: str) -> bool:
    """Whether the word after a term is what the term describes, or leads on to it."""
    if not word or _is(word, "function_word", "forename"):
        return False
    if _is(word, "adjective", "present_participle", "past_participle") and not _is(word, "human"):
        return (
            bool(next_word)
            and _is(next_word, "any_noun", "human")
            and not _is(next_word, "forename")
        )
    return _is(word, "any_noun", "human", "not_in_dictionary", "verb_or_noun")


def _in_capitals_of(text: str, start: int, end: int, wording: str) -> str:
    words = text[start:end]
    if words.isupper() and len(words) > 1:
        return wording.upper()
    if words.islower():
        first = wording.split()[0].lower()
        is_ordinary = ENGLISH.is_common_word(first) and not _is(first, "keeps_capital", "forename")
        has_one_capital = wording[1:].islower() or wording.isupper()
        return wording.lower() if is_ordinary and has_one_capital else wording
    if not words[0].isupper():
        return wording
    around = (
        text[max(start - _REACH, 0) : start].split()[-2:] + text[end : end + _REACH].split()[:2]
    )
    others = [
        w for w in (*around, *words.split()[1:]) if w[0].isalpha() and not _is(w, "function_word")
    ]
    if others and all(map(str.istitle, others)) and "--" not in text and len(text) < 2 * _REACH:
        wording = " ".join(
            w if _is(w, "function_word") else w[0].upper() + w[1:] for w in wording.split()
        )
    return wording[0].upper() + wording[1:] if _opens(text, start) else wording


def _opens(text: str, start: int) -> bool:
    return bool(_SENTENCE_START.search(text, max(start - _REACH, 0), start))


def _head(words: list[str]) -> int:
    """Which word takes the plural: the first in "person with leprosy"."""
    return next((at for at, word in enumerate(words[1:]) if _is(word, "after_head_noun")), -1)


def _is_plural(word: str) -> bool:
    if _is(word, "group_of_people", "people"):
        return True
    if tag := ENGLISH.tags.get(word):
        return tag in ("NNS", "NNPS")
    return word.endswith("men") or word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _is_adjective(word: str) -> bool:
    return _is(word, "adjective", "past_participle") and not _is(word, "human")


def _is(word: str, *classes: str) -> bool:
    return bool(word) and not _classes(word).isdisjoint(classes)


@lru_cache(maxsize=10_000)
def _classes(word: str) -> frozenset[str]:
    language = vocabulary()
    classes = language.word_classifier.describe(word).classes
    return (
        classes if classes.isdisjoint(language.patterns["human"].openers) else classes | {"human"}
    )
