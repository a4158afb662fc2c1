"""The choices on the review page, and which of them suit a flag."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse

from catalog_review.catalog.models import Field
from catalog_review.core.accounts.models import User
from catalog_review.core.formats.headings import HEADING_ELEMENTS
from catalog_review.flagging.analysis.models import Flag, Status
from classifiers.contract import Priority
from classifiers.topics import GENDER, TERM_TOPICS, topic_of

# Kinds of flag whose person may be on the people worklist.
NAMING_KINDS = ("husbands-name", "title-and-surname", "partial-name", "unnamed-person")
MOST_LEADING = 4
# A choice that is no verdict: it leads to the page that changes a heading in every unit.
EVERYWHERE = "everywhere"


@dataclass(frozen=True)
class Choice:
    name: str
    key: str
    label: str
    # What it means or does, so that no two can be mistaken for each other.
    hint: str
    # The form that it opens. With neither this nor `url`, it is saved at once.
    panel: str = ""
    # For one that is saved in the background, the flag's status afterwards.
    done: str = ""
    url: str = ""
    # For a suggestion: the whole description with it, and any reason of its own.
    text: str = ""
    because: str = ""


VERDICTS = (
    Choice("revised", "r", "Revise", "Write new wording. The old stays in the history.", "revise"),
    Choice("context", "x", "Add context", "Leave the words, with a note for readers.", "context"),
    Choice("warned", "w", "Content warning", "Tell readers what they will meet.", "warned"),
    Choice("kept", "k", "Keep as it is", "The flag is right, but nothing should change.", "kept"),
    Choice("dismissed", "d", "Not an issue", "The flag is wrong.", done="Not an issue"),
    Choice(
        "confirmed", "c", "Confirm, to fix later", "The wording must change, but not today.",
        done="Confirmed",
    ),
    Choice("research", "n", "Needs research", "A name or a fact must be found first.", "research"),
    Choice("referred", "t", "Refer to a colleague", "Someone else should decide.", "referred"),
    Choice("postponed", "p", "Postpone", "No verdict yet. Set it aside.", done="Postponed"),
)  # fmt: skip
REOPEN = Choice("open", "o", "Reopen", "Put it back in the queue.")


def heading_choices(field: Field, user: User) -> list[Choice]:
    if field.element not in HEADING_ELEMENTS or not user.is_archivist:
        return []
    label, hint = "Change this heading everywhere", "In every unit that has it, after a preview."
    return [Choice(EVERYWHERE, "y", label, hint, url=reverse("headings:of_field", args=[field.pk]))]


def choices_for(flag: Flag, shortcuts: Sequence[Choice]) -> list[Choice]:
    """`shortcuts` are the flag's own choices: a change of heading, then any suggestions."""
    can_reopen = flag.status != Status.OPEN and flag.current
    return [*shortcuts, *VERDICTS, *[REOPEN] * can_reopen]


def leading(flag: Flag, shortcuts: Sequence[Choice], *, of_the_record: bool) -> list[str]:
    """The names of the choices to lead with, best first.

    Words `of_the_record` are the creator's, a quotation, or part of a name or a title.
    """
    if not flag.pending and flag.status != Status.CONFIRMED:
        return ["open", "revised"] if flag.current else ["revised"]
    topic = topic_of(flag.code)
    is_praise = topic == TERM_TOPICS["praise"]
    may_hurt = topic != GENDER and not is_praise and flag.base_priority == Priority.HIGH
    own = [choice.name for choice in shortcuts]
    is_heading = EVERYWHERE in own
    if of_the_record:
        names = ["context", EVERYWHERE if is_heading else "warned" if may_hurt else "", "kept"]
    elif is_heading:
        names = [*own, "revised", "research" if flag.kind in NAMING_KINDS else "kept"]
    elif flag.kind in (*NAMING_KINDS, "paternal-lineage"):
        names = [*own, "revised", "research", "context"]
    elif topic == GENDER or is_praise:
        names = [*own, "revised", "kept"]
    else:
        names = [*own, "revised", "context", "warned" if may_hurt else "kept"]
    last = "open" if flag.status == Status.CONFIRMED and flag.current else "dismissed"
    return [*[name for name in names if name][: MOST_LEADING - 1], last]
