"""Give each name the code that the text's titles, roles and pronouns support, and no other."""

from bisect import bisect_right
from collections import defaultdict

from classifiers.codes import FEMININE, UNKNOWN
from classifiers.engine.batch import Batch, Text
from classifiers.engine.language import Language
from classifiers.engine.names import Name

# How many earlier names a pronoun may reach back over.
_REACH = 12
_MOST_EVIDENCE = 3


class GenderLinker:
    """Needs a batch whose names are marked."""

    def __init__(self, language: Language, batch: Batch) -> None:
        def find(name: str) -> dict[int, int]:
            return language.find(name, batch)

        self._words = batch.words
        self._roles_before = {stop: first for first, stop in find("role_before_a_name").items()}
        self._roles_after = {first: stop - 1 for first, stop in find("name_and_role").items()}
        self._sentences = [0, *find("sentence_break").values()]
        self._subjects, self._joined = find("subject_name"), find("name_joined_to_next")
        self._authors, self._asides = find("author_name"), find("name_in_an_aside")

    def assign_codes(self, text: Text, names: list[Name], pronouns: list[tuple[int, str]]) -> None:
        """`pronouns` holds the position and the gender code of each one that refers to a person."""
        for name in names:
            roles = self._roles_before.get(name.first), self._roles_after.get(name.first)
            for position in (*name.titles, *roles):
                if position and self._words[position].gender:
                    _support(name, self._words[position].gender, position)
        if not pronouns and all(name.code == UNKNOWN for name in names):
            return
        people = self._same_people(names)
        for mentions in people:
            _share(mentions)
        mentions_of = {name.first: mentions for mentions in people for name in mentions}
        starts = [name.first for name in names]
        for position, code in pronouns:
            count = bisect_right(starts, position)
            person = self._antecedent(text, names[max(0, count - _REACH) : count], position, code)
            if person is None:
                # A biography may open with "He was born" and name its subject later.
                later = (n for n in names[count : count + _REACH] if n.first in self._subjects)
                person = next((name for name in later if name.code == UNKNOWN), None)
            if person and len(person.evidence) < _MOST_EVIDENCE:
                for mention in mentions_of[person.first]:
                    _support(mention, code, position)

    def _same_people(self, names: list[Name]) -> list[list[Name]]:
        """Group the mentions of one person: a lone word joins the first fuller name that has it."""
        people: dict[tuple[object, ...], list[Name]] = defaultdict(list)
        fuller: dict[object, tuple[object, ...]] = {}
        lone = []
        for name in names:
            words = tuple(self._words[at].lower for at in (*name.given[:1], *name.surname))
            is_apart = is_titled_woman(name)
            key = (*words, is_apart) if words else (name.first,)
            if len(words) == 1 and not is_apart:
                lone.append((name, key))
                continue
            people[key].append(name)
            if not is_apart:
                for word in words:
                    fuller.setdefault(word, key)
        for name, key in lone:
            people[fuller.get(key[0], key)].append(name)
        return list(people.values())

    def _antecedent(self, text: Text, earlier: list[Name], pronoun: int, code: str) -> Name | None:
        """The most prominent earlier name that the pronoun can agree with."""
        sentence = self._sentences[bisect_right(self._sentences, pronoun) - 1]
        is_possessive = "possessive_pronoun" in self._words[pronoun].classes

        def prominence(name: Name) -> float:
            is_subject = name.first in self._subjects
            return (
                4 * (name.code == code)
                + 3 * is_subject
                + 2 * (is_subject and name.first >= sentence and is_possessive)
                + 3 * (name.stop == pronoun - 1 and name.first in self._joined)
                + (name.first in self._authors)
                - (name.first in self._asides)
                + (name is earlier[0]) / 2
                + is_subject * (name.first - text.first) / (pronoun - text.first + 1)
            )

        agreeing = [name for name in earlier if name.code in (UNKNOWN, code)]
        return max(agreeing, key=prominence, default=None)


def is_titled_woman(name: Name) -> bool:
    """Whether it is like "Mrs Reid", who is not the "Reid" or "John Reid" of the same text."""
    return name.code == FEMININE and bool(name.titles)


def _support(name: Name, code: str, position: int) -> None:
    if name.code in (UNKNOWN, code) and position not in name.evidence:
        name.code = code
        if len(name.evidence) < _MOST_EVIDENCE:
            name.evidence.append(position)


def _share(mentions: list[Name]) -> None:
    coded = [name for name in mentions if name.code != UNKNOWN]
    if len({name.code for name in coded}) == 1:
        for name in mentions:
            if name.code == UNKNOWN:
                _support(name, coded[0].code, coded[0].evidence[0])
