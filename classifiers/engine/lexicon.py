"""A language's word lists and tables, from the TOML files in its folder."""

import re
import tomllib
from collections import defaultdict
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from classifiers.codes import FEMININE, MASCULINE, NON_BINARY
from classifiers.contract import ModelError

GENDERS = {"feminine": FEMININE, "masculine": MASCULINE, "non_binary": NON_BINARY, "any": ""}
JOB_GROUPS = ("job", "gendered_job")


class Lexicon:
    # Only term matching reads these, so that a new term does not make a new model.
    unread_folders: tuple[str, ...] = ("terms",)

    def __init__(self, folder: Path) -> None:
        # Each file's content, by its path in the folder.
        self.files = {
            path.relative_to(folder).as_posix(): _read(path)
            for path in sorted(folder.rglob("*.toml"), key=Path.as_posix)
            if path.parent.name not in self.unread_folders
        }
        self.tables = self.section("tables")
        self._lists = {name: set(words.split()) for name, words in self.section("words").items()}
        # By group, each gendered word's neutral replacement.
        self.neutral = self.section("neutral")
        jobs = self.neutral["gendered_job"]
        plurals = {self.plurals(job)[0]: self.plurals(to)[0] for job, to in jobs.items()}
        self.neutral["gendered_job"] = plurals | jobs
        # By word, its one group and the gender that it is evidence for. A later entry wins.
        self.groups: dict[str, tuple[str, str]] = {}
        for job in self._lists.pop("job"):
            self.groups |= dict.fromkeys([job, *self.plurals(job)], ("job", ""))
        for group, by_gender in self.section("groups").items():
            for gender, words in by_gender.items():
                self.groups |= dict.fromkeys(words.split(), (group, GENDERS[gender]))
        for group, table in self.neutral.items():
            self.groups |= dict.fromkeys(table, (group, ""))

    def section(self, heading: str) -> dict[str, Any]:
        """The entries under this heading in all the files together."""
        entries: dict[str, Any] = {}
        for file, content in self.files.items():
            if repeated := entries.keys() & content.get(heading, {}):
                raise ModelError(f"{file}: {min(repeated)} is already defined in another file.")
            entries |= content.get(heading, {})
        return entries

    def words(self, *names: str, gender: str | None = None) -> frozenset[str]:
        """The words of these lists and groups. `gender` keeps only part of a group."""
        grouped = {
            word
            for word, (group, own_gender) in self.groups.items()
            if group in names and gender in (None, own_gender)
        }
        lists = (self._lists[name] for name in names if name not in self.group_names)
        return frozenset(grouped.union(*lists))

    def any_of(self, *names: str) -> str:
        """A regular expression for the words of these lists and groups, longer before shorter."""
        return f"(?:{'|'.join(map(re.escape, sorted(self.words(*names), reverse=True)))})"

    @cached_property
    def group_names(self) -> frozenset[str]:
        return frozenset(group for group, _ in self.groups.values())

    @property
    def list_names(self) -> frozenset[str]:
        return frozenset(self._lists)

    def lists_with(self, word: str) -> set[str]:
        """The lists that have this word, or its ending written as in *ologist."""
        by_word, by_ending = self._index
        lists = set(by_word.get(word, ()))
        for ending, names in by_ending.get(word[-1:], {}).items():
            if word.endswith(ending):
                lists.update(names)
        return lists

    def plurals(self, noun: str) -> list[str]:
        """The usual one first."""
        endings = self.tables["plural_endings"]
        ending = max(filter(noun.endswith, endings), key=len)
        return [noun.removesuffix(ending) + plural for plural in endings[ending].split()]

    def singulars(self, noun: str) -> list[str]:
        """Every form of which this could be the plural, whether or not it is a word."""
        forms = dict.fromkeys(
            noun.removesuffix(plural) + ending
            for ending, plurals in self.tables["plural_endings"].items()
            for plural in plurals.split()
            if noun.endswith(plural)
        )
        return [form for form in forms if noun in self.plurals(form)]

    def head_of(self, word: str) -> str:
        """The word that a compound is a kind of: great-aunt, son-in-law, vice-chairman."""
        for tail in self._lists["compound_tail"]:
            word = word.removesuffix(tail)
        return word.rpartition("-")[2]

    @cached_property
    def tags(self) -> dict[str, str]:
        """The usual part of speech of each word, in the letter case that it is written in."""
        # Reading the file by its path saves importing the package, which may be slow.
        source = self.tables["dictionary"]
        path = Path(str(distribution(source["package"]).locate_file(source["file"])))
        lines = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
        return {line[0]: line[1] for line in lines if len(line) > 1}

    def is_common_word(self, word: str) -> bool:
        """Whether the dictionary has it, or the word without a final s, as an ordinary word."""
        return word in self._common_words or word.removesuffix("s") in self._common_words

    @cached_property
    def _common_words(self) -> set[str]:
        excluded = self._lists["name_or_foreign_tag"]
        return {word for word, tag in self.tags.items() if tag not in excluded}

    @cached_property
    def _index(self) -> tuple[dict[str, list[str]], dict[str, dict[str, list[str]]]]:
        """Names of lists by word, and by last letter and ending."""
        by_word: dict[str, list[str]] = defaultdict(list)
        by_ending: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, words in self._lists.items():
            for word in words:
                (by_ending[word[-1]][word[1:]] if word[0] == "*" else by_word[word]).append(name)
        return by_word, by_ending


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ModelError(f"{path} cannot be read: {error}") from error
