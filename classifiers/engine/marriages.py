"""The marriages that a text states, as evidence of a woman's own name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classifiers.codes import FEMININE, MASCULINE, UNKNOWN
from classifiers.contract import Span
from classifiers.engine.language import Language
from classifiers.engine.marriage_forms import marriage_forms
from classifiers.engine.referents import Referent, Referents
from classifiers.engine.words import Word

# No form reaches further than this from its cue.
_REACH = 250
_TITLES = ("sure_title", "other_title")
_YEAR = re.compile(r"\b(?:1[0-9]|20)\d\d\b")
_DATED_LINE = re.compile(rf"^.{{0,6}}({_YEAR.pattern})", re.MULTILINE)


class StatedMarriage(NamedTuple):
    # Every word of these is the catalogue's. A wife's name is in direct order, with no title.
    wife: str
    husband: str
    # The name that the statement gives: hers if it is there, or else his.
    start: int
    end: int
    # False where "A married B" leaves open who the wife is. Both readings are then given.
    roles_stated: bool
    years: tuple[int, ...]


class _Name(NamedTuple):
    words: list[Word]
    titles: list[Word]
    start: int
    end: int

    def __str__(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def code(self) -> str:
        return next((title.gender for title in self.titles if title.gender), UNKNOWN)

    @property
    def is_a_husbands(self) -> bool:
        """As in "Mrs John Orde", "Mrs J. Orde" and "Mrs Orde"."""
        first = self.words[0]
        is_not_hers = "man_forename" in first.classes or first.shape == "initials"
        is_married = any("wife_title" in title.classes for title in self.titles)
        return is_married and (is_not_hers or len(self.words) == 1)


_Couple = tuple[str, str, _Name, bool]


class Marriages:
    """One text's statements of marriage. See `Referents` for the last two arguments."""

    def __init__(
        self,
        language: Language,
        text: str,
        spans: Sequence[Span],
        subject: Referent | None = None,
        is_biography: bool = False,
    ) -> None:
        self._language, self._text, self._forms = language, text, marriage_forms(language)
        self._referents = Referents(language, text, spans, subject, is_biography)

    def stated(self) -> list[StatedMarriage]:
        readers = {
            "own_name_first": self._own_name_first,
            "own_name_last": self._own_name_last,
            "relation": self._relation,
            "wedding": self._wedding,
        }
        found = {
            StatedMarriage(wife, husband, at.start, at.end, is_stated, self._years(at.start))
            for start, end in self._passages()
            for kind, forms in self._forms.forms.items()
            if self._forms.cues[kind].search(self._text, start, end)
            for form in forms
            for match in form.finditer(self._text, start, end)
            for wife, husband, at, is_stated in readers[kind](match)
            if not _words(wife) <= _words(husband)
        }
        return sorted(found, key=lambda marriage: (marriage.start, marriage))

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """The sentence around these words, cut short if it is very long."""
        low, high = self._referents.sentence(start)
        return max(low, start - _REACH), min(max(high, end), end + _REACH)

    def husband_of(self, start: int, end: int) -> str:
        """Whose wife the words "his wife", "Orde's widow" or "wife" mean, if it can be told."""
        match = self._forms.others["unnamed_wife"].fullmatch(self._text, start, end)
        if not match:
            return ""
        if match["husband"]:
            found = self._in_full(self._name(match, "husband"))
        else:
            found = self._referents.of_pronoun(start, MASCULINE)
        return found.name if found else ""

    def _passages(self) -> list[list[int]]:
        passages: list[list[int]] = []
        for cue in self._forms.cue.finditer(self._text):
            low, high = max(0, cue.start() - _REACH), cue.end() + _REACH
            start = max(low, self._text.rfind("\n", low, cue.start()) + 1)
            end = line_end if (line_end := self._text.find("\n", cue.end(), high)) > 0 else high
            if passages and start <= passages[-1][1]:
                passages[-1][1] = end
            else:
                passages.append([start, end])
        return passages

    def _own_name_first(self, match: re.Match[str]) -> Iterator[_Couple]:
        wife, husband = self._name(match, "wife"), self._name(match, "husband", is_sure=True)
        if not (wife and husband) or wife.is_a_husbands or wife.code == MASCULINE:
            return
        family, rest = self._family(match), match.groupdict().get("surname")
        if rest and not self._name(match, "surname"):
            return
        hers, last = f"{wife} {rest or family or ''}".strip(), husband.words[-1]
        surname = hers.rpartition(" ")[2] if " " in hers else ""
        lacks_surname = last.shape == "initials" or "man_forename" in last.classes
        lacks_surname |= bool(family) and len(husband.words) == 1
        # "Lady Barnard" has a surname, and may be the other title of a ballad.
        is_mrs = "married_title" in self._language.word_classifier.describe(match["title"]).classes
        lacks_surname &= is_mrs
        his = str(husband)
        if rest or (lacks_surname and last.lower != surname.lower()):
            his = f"{husband} {rest or family or surname}" if surname else ""
        shares_surname = surname and his.endswith(surname)
        is_person = self._is_person(wife) if is_mrs else _is_forename(wife.words[0])
        if his and (surname or " " in his) and (shares_surname or is_person):
            yield hers, his, wife, True

    def _own_name_last(self, match: re.Match[str]) -> Iterator[_Couple]:
        wife, husband = self._name(match, "wife"), self._name(match, "husband", is_sure=True)
        if not (wife and husband) or any(title.lower != "miss" for title in wife.titles):
            return
        # "Mrs Edith (John) Orde" is the same convention the other way round.
        if "man_forename" in wife.words[0].classes or "woman_forename" in husband.words[0].classes:
            return
        family, rest = self._family(match), match.groupdict().get("surname")
        # The bracket may also hold a birth surname or, after the name, a place.
        is_forename = (
            _is_forename(wife.words[0])
            or "woman_forename_ending" in wife.words[0].classes
            or "man_forename" in husband.words[0].classes
        )
        is_inside = is_forename and not family and self._name(match, "surname")
        # No list has the forenames of every culture: "Orde, Mrs John (Mitsu)".
        is_unfamiliar = is_forename and family and all(w.shape == "proper_noun" for w in wife.words)
        if is_inside if rest else is_unfamiliar or self._is_person(wife):
            hers = f"{wife} {rest.split()[-1]}" if rest else str(wife)
            yield hers, f"{husband} {rest or family or ''}".strip(), wife, True

    def _relation(self, match: re.Match[str]) -> Iterator[_Couple]:
        groups = match.groupdict()
        wife, husband = self._name(match, "wife"), self._name(match, "husband")
        if groups.get("she"):
            her = self._referents.of_pronoun(match.start("she"), FEMININE)
            if her and husband and (hers := self._own_name(her)):
                yield hers, _with_surname(husband, hers), husband, True
            return
        if not wife or wife.is_a_husbands or wife.code == MASCULINE:
            return
        leads = match.start("wife") == match.start()
        if leads and self._referents.follows("kinswoman_of", wife.start):
            return
        if leads and len(wife.words) == 1 and not self._is_person(wife):
            return
        hers = f"{wife} {self._family(match)}".strip()
        if groups.get("he") is None:
            him = self._in_full(husband)
        else:
            # The wife herself is never the one meant by "his".
            him = self._referents.of_pronoun(match.start(), MASCULINE)
        if him:
            yield hers, him.name, wife, True

    def _wedding(self, match: re.Match[str]) -> Iterator[_Couple]:
        groups, spouse = match.groupdict(), self._name(match, "spouse")
        if not spouse or spouse.is_a_husbands:
            return
        if groups.get("verb"):
            one = self._referents.of_verb(match.start("verb"))
        else:
            one = self._referents.of_pronoun(match.start(), MASCULINE if groups["he"] else FEMININE)
        if not one:
            return
        is_stated = one.code != UNKNOWN or spouse.code != UNKNOWN
        if one.code != FEMININE and spouse.code != MASCULINE:
            yield str(spouse), one.name, spouse, is_stated
        could_be_wife = one.code != MASCULINE and spouse.code != FEMININE
        if could_be_wife and len(spouse.words) > 1 and (hers := self._own_name(one)):
            yield hers, str(spouse), spouse, is_stated

    def _name(self, match: re.Match[str], role: str, is_sure: bool = False) -> _Name | None:
        """The capitalised words that a form took for a name, less those that are no part of one."""
        if not match.groupdict().get(role):
            return None
        describe, offset = self._language.word_classifier.describe, match.start(role)
        placed = [
            (describe(piece[0]), offset + piece.start(), offset + piece.end())
            for piece in re.finditer(r"\S+", match[role])
        ]
        titles = []
        # Only a name that opens a form has no cue before it to show where it starts.
        leads = match.start() == offset
        while len(placed) > 1 and (
            placed[0][0].shape in (*_TITLES, "not_a_name")
            or "a_people" in placed[0][0].classes
            or (leads and self._is_ordinary(*placed[0]))
        ):
            word, *_ = placed.pop(0)
            titles += [word] * (word.shape in _TITLES)
        ends = (
            n for n, (word, *_) in enumerate(placed) if word.shape in ("not_a_name", "sure_title")
        )
        placed = placed[: next(ends, None)]
        if not placed:
            return None
        name = _Name([word for word, *_ in placed], titles, placed[0][1], placed[-1][2])
        # "Orde's sister" is someone else.
        is_owner = role != "husband" and self._text[name.end : name.end + 2] in ("'s", "’s")
        is_word = all(self._is_ordinary(*one) for one in placed)
        is_initials = all(word.shape == "initials" for word in name.words)
        return None if is_owner or ((is_word or is_initials) and not is_sure) else name

    def _family(self, match: re.Match[str]) -> str:
        """The surname in "Orde, Edith", but not the first words of "Later, Edith Orde"."""
        family = match.groupdict().get("family") or ""
        words = list(map(self._language.word_classifier.describe, family.split()))
        if not words or (words[1:] and _is_forename(words[0])):
            return ""
        is_found = self._referents.is_in_a_name(match.start("family"))
        return family if is_found or words[-1].shape in ("proper_noun", "capitals") else ""

    def _is_ordinary(self, word: Word, start: int, end: int) -> bool:
        in_a_name = self._referents.is_in_a_name(start)
        return word.shape in ("capitalised", "body_word", "other_title") and not in_a_name

    def _is_person(self, name: _Name) -> bool:
        """For forms in which a place or a title of a work could stand as well."""
        is_found = self._referents.is_in_a_name(name.start)
        return _is_forename(name.words[0]) or (is_found and len(name.words) > 1)

    def _in_full(self, name: _Name | None) -> Referent | None:
        return self._referents.in_full(Referent(str(name), MASCULINE), name.start) if name else None

    def _own_name(self, person: Referent) -> str:
        """In direct order. Blank if it is only part of a name, or a husband's."""
        surname, _, rest = person.name.partition(",")
        words = list(map(self._language.word_classifier.describe, f"{rest} {surname}".split()))
        titles = [word for word in words[:-1] if word.shape in _TITLES]
        name = _Name([word for word in words if word not in titles], titles, 0, 0)
        return str(name) if len(name.words) > 1 and not name.is_a_husbands else ""

    def _years(self, at: int) -> tuple[int, ...]:
        start, end = self._referents.sentence(at)
        years = _YEAR.findall(self._text, start, end)
        if not years and self._forms.cue.match(self._text, start):
            # A chronology gives one date for several lines.
            years = _DATED_LINE.findall(self._text, max(0, start - 2 * _REACH), start)[-1:]
        return tuple(map(int, years))


def _is_forename(word: Word) -> bool:
    return word.shape == "forename" or "woman_forename" in word.classes


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def _with_surname(husband: _Name, wife: str) -> str:
    """In "Edith Orde and her husband John", he is taken to be John Orde."""
    is_forename = len(husband.words) == 1 and _is_forename(husband.words[0])
    return f"{husband} {wife.rpartition(' ')[2]}" if is_forename else str(husband)
