"""The classes that a word has by itself, whatever its neighbours."""

import re
from collections import defaultdict
from dataclasses import dataclass

from classifiers.engine.lexicon import GENDERS, Lexicon

# Every word has exactly one shape. docs/reference/rules.md explains each.
SHAPES = frozenset(
    """
    sure_title other_title initials numeral capitals forename proper_noun capitalised not_a_name
    place body_word particle unknown_mark possessive and_word of_word lower_case number line_break
    comma semicolon colon full_stop open_bracket close_bracket quote symbol month_or_forename space
    tagged_forename tagged_word
    """.split()
)
_SPELLINGS = {
    "all_lower": str.islower,
    "all_capitals": str.isupper,
    "title_case": str.istitle,
    "capital_first": lambda text: text[:1].isupper(),
    "with_full_stop": lambda text: "." in text,
    "spelt_out": str.isalnum,
}
_GENDER_CLASSES = {code: (name, "has_gender") for name, code in GENDERS.items() if code}
_INITIALS = re.compile(r"(?:\w\.-?)*\w\.?")
_ROMAN_NUMERAL = re.compile(r"[IVX]{2,5}\.?")


@dataclass(slots=True, eq=False)
class Word:
    text: str
    # In lower case, without a final full stop.
    lower: str
    shape: str
    # Parts of speech in lower case and as written, or "" where the dictionary lacks that form.
    tag: str
    written_tag: str
    # Its group of words for people, if any, and the gender code that it is evidence for.
    group: str
    gender: str
    classes: frozenset[str]


# What a pattern sees before a text's start and after its end.
EDGE = Word("", "", "line_break", "", "", "", "", frozenset(["any", "line_break", "edge"]))


def literal(spelling: str) -> str:
    """The class of the words that are spelt so."""
    return f'"{spelling}'


class WordClassifier:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # The spellings that some pattern asks for. Patterns are compiled before words are met.
        self.literals: set[str] = set()
        # Most words have the same classes as many others, and share one set.
        self._profiles: dict[frozenset[str], frozenset[str]] = {}
        self._degrees = lexicon.words("degree_spelling")
        self._tag_classes = defaultdict(list)
        for name, tags in lexicon.tables["parts_of_speech"].items():
            for tag in tags.split() or [""]:
                self._tag_classes[tag].append(name)
        self.classes = (SHAPES | lexicon.list_names | lexicon.group_names).union(
            ("any", "edge", "degree", "dictionary_name"),
            _SPELLINGS,
            lexicon.tables["parts_of_speech"],
            *_GENDER_CLASSES.values(),
        )

    def describe(self, text: str, shape: str = "") -> Word:
        """`shape` overrules the word's own, where its neighbours show what it is."""
        lexicon, lower = self._lexicon, text.lower()
        if not text.isalpha():
            lower = lower.replace("[", "").replace("]", "").removesuffix(".") or text
            # Half of a surrogate pair cannot be hashed.
            lower = lower.encode(errors="replace").decode()
        tag, written_tag = lexicon.tags.get(lower, ""), lexicon.tags.get(text, "")
        classes = lexicon.lists_with(lower)
        group, gender = self._group(text, lower, classes)
        classes.update(
            ("any", group),
            self.literals.intersection((literal(lower), literal(text))),
            self._tag_classes.get(tag, ()),
            _GENDER_CLASSES.get(gender, ()),
            [name for name, applies in _SPELLINGS.items() if applies(text)],
            ["dictionary_name"] * (written_tag == "NNP"),
        )
        shape = (
            shape or lexicon.tables["shapes"].get(text) or self._shape(text, lower, group, classes)
        )
        classes.add(shape)
        profile = self._profiles.setdefault(found := frozenset(classes), found)
        return Word(text, lower, shape, tag, written_tag, group, gender, profile)

    def _group(self, text: str, lower: str, lists: set[str]) -> tuple[str, str]:
        groups = self._lexicon.groups
        if text.replace(".", "") in self._degrees:
            return "degree", ""
        if "role_only_in_title_case" in lists and not text.istitle():
            return "", ""
        if "abbreviation_in_capitals" in lists and text.isupper():
            return "", ""
        if "person_in_lower_case" in lists and text.islower():
            return "person", groups[lower][1]
        if lower in groups:
            return groups[lower]
        if "job_ending" in lists:
            return "job", ""
        of_head = groups.get(self._lexicon.head_of(lower), ("", "")) if "-" in lower else ("", "")
        # "Fl-He" is a range of the alphabet.
        return ("", "") if of_head[0] == "pronoun" else of_head

    def _shape(self, text: str, lower: str, group: str, classes: set[str]) -> str:
        if not text[0].isalpha():
            if text[0].isdigit():
                return "number"
            return "space" if text.isspace() or text[-1] in "[]" else "symbol"
        if "listed_particle" in classes and (text.islower() or "capital_particle" in classes):
            return "particle"
        if text.islower() or (not text.istitle() and text == text.swapcase()):
            return "lower_case"
        if _ROMAN_NUMERAL.fullmatch(text) or "name_suffix" in classes:
            return "numeral"
        if text.isupper() and _INITIALS.fullmatch(text):
            return "initials"
        if "address" in classes or ("listed_sure_title" in classes and text.istitle()):
            return "sure_title"
        if text.isupper() and len(text) < 4:
            return "not_a_name" if "function_word" in classes and len(text) > 2 else "capitals"
        if "rank" in classes or "listed_title" in classes:
            return "other_title"
        if "listed_month_or_forename" in classes:
            return "month_or_forename"
        parts = lower.split("-")
        lists = self._lexicon.lists_with(parts[0]) if len(parts) > 1 else classes
        if "man_forename" in lists or "other_forename" in lists:
            return "forename"
        if "listed_place" in classes:
            return "place"
        if "listed_body_word" in classes:
            return "body_word"
        if not classes.isdisjoint(("function_word", "calendar", "before_place", "document")):
            return "not_a_name"
        is_common = group or "a_people" in classes
        if (
            is_common
            or all(map(self._lexicon.is_common_word, parts))
            or self._lexicon.tags.get(text) == "JJ"
        ):
            return "capitalised"
        return "capitals" if text.isupper() else "proper_noun"
