"""Ready wording for reasons and notes: what ships, and what a manager has put in its place."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils import dateformat, timezone

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text, one_line
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.analysis.topics import topics_in_use
from catalog_review.flagging.review.models import HouseTemplates, Purpose, Voice
from classifiers.kinds import KINDS
from classifiers.topics import TOPICS, topic_of

Texts = Mapping[str, Sequence[str]]

ALL = "all"
MOST_TEMPLATES = 12
LONGEST_TEMPLATE = 2000
# A flag on a longer passage cannot be quoted in a sentence.
LONGEST_WORDS = 100
REASONS = (Purpose.REASON, Purpose.KEEPING)
_PLACEHOLDER = re.compile(r"\{\s*([^{}]*?)\s*\}")


class Template(NamedTuple):
    scope: str
    # With its placeholders filled in.
    text: str


class TemplateBook:
    """Every template in force, read in one query."""

    def __init__(self) -> None:
        self.own = {row.scope: row for row in HouseTemplates.objects.select_related("set_by")}

    def texts(self, scope: str) -> Texts:
        own = self.own[scope].texts if scope in self.own else {}
        return {**shipped().get(scope, {}), **own}

    def scopes(self) -> dict[str, dict[str, str]]:
        """By heading, the label of each scope. An imported list's categories are topics too."""
        stored = [scope.removeprefix("topic:") for scope in self.own if scope.startswith("topic:")]
        topics = dict.fromkeys([*TOPICS, *topics_in_use(), *stored])
        return {
            "General": {ALL: "Every flag and collection"},
            "By topic": {f"topic:{topic}": topic for topic in topics},
            "By kind of gender flag": {f"kind:{slug}": kind.label for slug, kind in KINDS.items()},
            "By whose words they are": {
                f"voice:{voice}": voice.label for voice in Voice if voice != Voice.ARCHIVIST
            },
        }

    def version(self, scope: str) -> str:
        """What a form carries, to show which templates its writer was reading."""
        return digest(repr(sorted(self.texts(scope).items())))

    def offered(self, purpose: str, scopes: Iterable[str], **values: str) -> list[Template]:
        """In the order of the scopes. One with a placeholder that has no value is left out."""
        values["date"] = dateformat.format(timezone.localdate(), "F Y")
        found: dict[str, Template] = {}
        for scope in scopes:
            for text in self.texts(scope).get(purpose, ()):
                if all(values.get(name.lower()) for name in _PLACEHOLDER.findall(text)):
                    filled = _PLACEHOLDER.sub(lambda name: values[name[1].lower()], text)
                    found.setdefault(filled, Template(scope, filled))
        return list(found.values())


@cache
def shipped() -> dict[str, Texts]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def templates_for(purpose: str, flag: Flag | None = None, *, name: str = "") -> list[str]:
    """The usual template first. With no flag, the general ones come before those of every topic.

    `name` is that of the person who signs a processing note.
    """
    book = TemplateBook()
    topics = [scope for scope in {**shipped(), **book.own} if scope.startswith("topic:")]
    scopes = scopes_of(flag) if flag else [ALL, *topics]
    offered = book.offered(purpose, scopes, words=words_of(flag) if flag else "", name=name)
    return [template.text for template in offered]


def scopes_of(flag: Flag) -> list[str]:
    """From the narrowest to the widest."""
    return [f"kind:{flag.kind}", f"topic:{topic_of(flag.code)}", ALL]


def purposes_of(scope: str) -> list[Purpose]:
    """A processing note is about a whole collection, and not about a flag."""
    return [purpose for purpose in Purpose if scope == ALL or purpose != Purpose.PROCESSING]


def words_of(flag: Flag) -> str:
    return one_line(flag.matched) if len(flag.matched) <= LONGEST_WORDS else ""


@transaction.atomic
def save_templates(scope: str, texts: Texts, *, author: User, based_on: str) -> bool:
    """Set a scope's templates, and say whether any changed. A missing purpose has what ships."""
    check_role(author, Role.MANAGER)
    usual = shipped().get(scope, {})
    checked = {purpose: _checked(Purpose(purpose), texts[purpose]) for purpose in texts}
    own = {purpose: each for purpose, each in checked.items() if each != usual.get(purpose, [])}
    lock("house templates")
    book = TemplateBook()
    if {**usual, **own} == book.texts(scope):
        return False
    if based_on != book.version(scope):
        raise Refused(
            "A colleague changed these templates while you were editing them, so yours were not "
            "saved. Theirs are shown below yours. Save again to replace them."
        )
    HouseTemplates.objects.filter(scope=scope).delete()
    if own:
        HouseTemplates.objects.create(scope=scope, texts=own, set_by=author)
    return True


def _checked(purpose: Purpose, texts: Sequence[str]) -> list[str]:
    tidy = one_line if purpose in REASONS else clean_text
    kept = list(dict.fromkeys(filter(None, map(tidy, texts))))
    if len(kept) > MOST_TEMPLATES:
        raise Refused(f"{purpose.label}: there can be at most {MOST_TEMPLATES} here.")
    allowed = ("date", "name" if purpose == Purpose.PROCESSING else "words")
    for text in kept:
        if len(text) > LONGEST_TEMPLATE:
            raise Refused(f"{purpose.label}: one can have at most {LONGEST_TEMPLATE:,} characters.")
        for found in _PLACEHOLDER.finditer(text):
            if found[1].lower() not in allowed:
                known = " and ".join(f"{{{name}}}" for name in allowed)
                raise Refused(f"{purpose.label}: {found[0]} cannot be filled in. Only {known} can.")
    return kept
