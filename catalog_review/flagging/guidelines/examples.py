"""Real decisions as examples. Whether one may be shown is asked afresh at every reading."""

from collections import defaultdict
from dataclasses import dataclass
from html import unescape

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.html import strip_tags
from django.utils.safestring import SafeString

from catalog_review.catalog.visibility import public_versions
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.text.diff import Stretch, stretches
from catalog_review.flagging.analysis.models import PENDING, Status
from catalog_review.flagging.guidelines.models import Example
from catalog_review.flagging.guidelines.shipped import slug_for
from catalog_review.flagging.review.highlights import Highlight, excerpt, style_of
from catalog_review.flagging.review.models import Decision
from catalog_review.flagging.review.rewording import places_in


@dataclass(frozen=True)
class Shown:
    example: Example
    before: SafeString
    # Empty unless the wording was revised.
    after: SafeString | None

    @property
    def text(self) -> str:
        """What a reader sees of it, and no more."""
        result = self.example.decision.result
        note = result.text if result and not self.after else ""
        wording = unescape(strip_tags(f"{self.before} {self.after or ''}"))
        return f"{wording} {note} {self.example.explanation}"


@transaction.atomic
def add_example(decision: Decision, *, author: User) -> Example:
    """Put a decision on the page that explains its flag. Adding it twice changes nothing."""
    check_role(author, Role.ARCHIVIST)
    if not _in_force().filter(pk=decision.in_force_id or 0).exists():
        raise Refused("Only a final decision that still stands can be an example.")
    if not _showable().filter(pk=decision.in_force_id or 0).exists():
        raise Refused("Internal, draft, restricted or withdrawn text cannot be an example.")
    page = {"slug": slug_for(decision.flag.code, decision.flag.kind)}
    example, _ = Example.objects.get_or_create(decision_id=decision.in_force_id, defaults=page)
    return example


def explain_example(example: Example, explanation: str, *, author: User) -> None:
    check_role(author, Role.ARCHIVIST)
    Example.objects.filter(pk=example.pk).update(explanation=explanation)


def remove_example(example: Example, *, author: User) -> None:
    check_role(author, Role.ARCHIVIST)
    example.delete()


def showable_examples() -> QuerySet[Example]:
    return Example.objects.filter(Exists(_showable().filter(pk=OuterRef("decision"))))


def examples_on(slugs: list[str]) -> dict[str, list[Shown]]:
    examples = showable_examples().filter(slug__in=slugs).order_by("pk")
    related = ("decision__flag__unit", "decision__revision", "decision__result")
    by_page = defaultdict(list)
    for example in examples.select_related(*related):
        by_page[example.slug].append(_shown(example))
    return by_page


def _in_force() -> QuerySet[Decision]:
    restored = Decision.objects.filter(
        flag=OuterRef("flag"), restores=OuterRef("pk"), superseded_by=None
    )
    final = Decision.objects.filter(undo=False).exclude(verdict__in=PENDING)
    return final.filter(Q(superseded_by=None) | Exists(restored))


def _showable() -> QuerySet[Decision]:
    return _in_force().filter(
        public_versions("revision", "flag__field__"),
        public_versions("flag__revision", "flag__field__"),
        Q(result=None) | public_versions("result", "result__field__"),
    )


def _shown(example: Example) -> Shown:
    decision = example.decision
    flag, judged = decision.flag, decision.revision.text
    places = places_in(decision.revision, flag)
    marks = [Highlight(start, end, style_of(flag.code), flag.code) for start, end in places]
    around = places[0][0] if places else 0
    if decision.verdict != Status.REVISED or not decision.result:
        return Shown(example, excerpt(judged, marks, around), None)
    changes = _changes(stretches(judged, decision.result.text))
    # Of several changes to a long text, show the one nearest to the flagged words.
    old_at, new = min(changes, key=lambda change: abs(change[0] - around), default=(0, None))
    after = excerpt(decision.result.text, [mark for _, mark in changes], new.start if new else 0)
    return Shown(example, excerpt(judged, marks, old_at), after)


def _changes(parts: list[Stretch]) -> list[tuple[int, Highlight]]:
    """Where each change starts in the old text, and its words in the new."""
    changes, old_at, new_at = [], 0, 0
    for old, new in parts:
        if old != new:
            changes.append((old_at, Highlight(new_at, new_at + len(new), "new", "New wording")))
        old_at, new_at = old_at + len(old), new_at + len(new)
    return changes
