"""Whom a pronoun, a lone surname or a verb with no subject stands for. In doubt, nobody."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from classifiers.codes import FEMININE, MASCULINE, NAME_CODES, UNKNOWN
from classifiers.contract import Span
from classifiers.engine.language import Language
from classifiers.engine.marriage_forms import marriage_forms

# How far back the words that stand directly before others are looked for.
_REACH = 100
# How many earlier names a pronoun may reach back over.
_MOST_NAMES = 100
_CAPITALISED = re.compile(r"\b[^\W\d_a-z]\w+")
_START = attrgetter("start")


class Referent(NamedTuple):
    name: str
    # The gender that pronouns, titles or roles give, never one guessed from the name.
    code: str = UNKNOWN


class Referents:
    def __init__(
        self,
        language: Language,
        text: str,
        spans: Sequence[Span],
        subject: Referent | None = None,
        is_biography: bool = False,
    ) -> None:
        """`subject` is the person whose papers these are."""
        self.language, self.text, self._forms = language, text, marriage_forms(language)
        self._names = sorted((s for s in spans if s.code in NAME_CODES), key=_START)
        self._subject, self._is_biography = subject, is_biography

    @cached_property
    def _starts(self) -> list[int]:
        found = self._forms.sentence_end.finditer(self.text)
        return [0, *(match.end() for match in found if match["end"]), len(self.text) + 1]

    def sentence(self, at: int) -> tuple[int, int]:
        index = bisect_right(self._starts, at)
        return self._starts[index - 1], min(self._starts[index], len(self.text))

    def follows(self, key: str, at: int) -> re.Match[str] | None:
        return self._forms.before[key].search(self.text, max(0, at - _REACH), at)

    def is_in_a_name(self, at: int) -> bool:
        count = bisect_right(self._names, at, key=_START)
        return bool(count) and at < self._names[count - 1].end

    def of_pronoun(self, at: int, code: str) -> Referent | None:
        start, _ = self.sentence(at)
        earlier = [name for name in self._names_before(at) if name.code in (code, UNKNOWN)]
        near = [name for name in earlier if name.start >= start]
        has_pronoun = self._forms.others["personal_pronoun"].search(self.text, start, at + 4)
        if near and self._forms.before["owner"].fullmatch(self.text, near[-1].end, at):
            found = self._of_span(near[-1])
        elif near and (self._opens_sentence(near[0]) or (len(near) == 1 and not has_pronoun)):
            found = self._of_span(near[0])
        elif near and not has_pronoun:
            found = None
        elif topic := next(filter(self._opens_sentence, reversed(earlier)), None):
            found = self._of_span(topic)
        elif self._is_biography or not self._could_name_someone(at):
            found = self._subject
        else:
            # Among several names, only the subject's is sure to be the one meant.
            last = self._of_span(earlier[-1]) if earlier else None
            is_subject = last and self._subject and last.name == self._subject.name
            found = last if len(earlier) == 1 or is_subject else None
        return Referent(found.name, code) if found and found.code in (code, UNKNOWN) else None

    def of_verb(self, at: int) -> Referent | None:
        if pronoun := self.follows("pronoun_subject", at):
            return self._of_personal(pronoun)
        start, _ = self.sentence(at)
        near = [name for name in self._names_before(at) if name.start >= start]
        if near and self._forms.before["named_subject"].fullmatch(self.text, near[-1].end, at):
            is_parent = self.follows("kinswoman_of", near[-1].start)
            return None if is_parent else self._of_span(near[-1])
        if self._is_biography and self.text[at].isupper() and self.follows("entry", at):
            headings = [heading for heading in self._headings if heading.end <= at]
            return self._of_span(headings[-1]) if headings else self._subject
        if self._forms.others["relative_pronoun"].search(self.text, start, at):
            return None
        if pronoun := self._forms.others["personal_pronoun"].search(self.text, start, at):
            return self._of_personal(pronoun)
        return self._of_span(near[0]) if near and self._opens_sentence(near[0]) else None

    def in_full(self, person: Referent, at: int) -> Referent | None:
        """The one fuller name that a lone forename or surname, standing at `at`, is part of."""
        words = self._own_words(person.name)
        if len(words) != 1:
            return person
        if self.follows("relative", at):
            return None
        fuller: dict[tuple[str, str], Referent] = {}
        for other, key in self._full_names[words[0]].items():
            if UNKNOWN in (person.code, other.code) or person.code == other.code:
                fuller.setdefault(key, other)
        # A biography calls its subject by the surname alone, whatever relatives it names.
        if len(fuller) == 1 or (fuller and self._is_biography):
            first = next(iter(fuller.values()))
            return first if person.code == UNKNOWN else first._replace(code=person.code)
        return None if fuller else person

    @cached_property
    def _full_names(self) -> dict[str, dict[Referent, tuple[str, str]]]:
        """By first forename and by surname, each full name with those two. The subject's leads."""
        found: dict[str, dict[Referent, tuple[str, str]]] = defaultdict(dict)
        named = (Referent(self.text[name.start : name.end], name.code) for name in self._names)
        for person in dict.fromkeys((*filter(None, [self._subject]), *named)):
            if len(words := self._own_words(person.name)) > 1:
                found[words[0]][person] = found[words[-1]][person] = words[0], words[-1]
        return found

    @cached_property
    def _headings(self) -> list[Span]:
        """The names that fill a line."""
        return [
            name
            for name in self._names
            if self.text[name.start - 1 : name.start] in ("", "\n")
            and self.text.startswith("\n", name.end)
        ]

    def _names_before(self, at: int) -> list[Span]:
        count = bisect_right(self._names, at, key=_START)
        return [name for name in self._names[max(0, count - _MOST_NAMES) : count] if name.end <= at]

    def _of_span(self, name: Span) -> Referent | None:
        return self.in_full(Referent(self.text[name.start : name.end], name.code), name.start)

    def _of_personal(self, pronoun: re.Match[str]) -> Referent | None:
        return self.of_pronoun(pronoun.start(), MASCULINE if pronoun["he"] else FEMININE)

    def _opens_sentence(self, name: Span) -> bool:
        start, _ = self.sentence(name.start)
        is_owner = self.text[name.end : name.end + 1] in ("'", "’")
        opening = self._forms.others["opening"].fullmatch(self.text, start, name.start)
        return bool(opening) and not is_owner

    def _could_name_someone(self, end: int) -> bool:
        """Whether the text up to here has a name, even one that the classifier missed."""
        describe = self.language.word_classifier.describe
        shapes = (describe(word[0]).shape for word in _CAPITALISED.finditer(self.text, 0, end))
        return bool(self._names_before(end)) or not {"forename", "proper_noun"}.isdisjoint(shapes)

    def _own_words(self, name: str) -> list[str]:
        """Without titles, and with the surname last."""
        surname, _, rest = name.partition(",")
        describe = self.language.word_classifier.describe
        words = map(describe, f"{rest} {surname}".replace(",", " ").split())
        return [w.lower for w in words if w.shape not in ("sure_title", "other_title", "numeral")]
