"""The content of a progress report."""

from dataclasses import dataclass
from datetime import date

from catalog_review.evidence.reports.counts.measures import ALL_DECIDED
from catalog_review.evidence.reports.document.naming import public_name
from catalog_review.evidence.reports.document.progress import achievements, changes
from catalog_review.evidence.reports.document.progress.achievements import Finished, Listing, Named
from catalog_review.evidence.reports.document.progress.changes import Example
from catalog_review.evidence.reports.document.progress.coverage import Coverage
from catalog_review.evidence.reports.document.progress.drafting import MOST_EXAMPLES, draft_of
from catalog_review.evidence.reports.models import ProgressDraft
from catalog_review.evidence.reports.scopes import Scope, scope_of
from catalog_review.flagging.headings.progress import ChangedHeading

USUAL_TITLE = "Progress report"
USUAL_OPENING = (
    "We are reviewing our catalogue for wording that hurts people or hides them. Software points"
    " to where to look, and our staff decide what to do. Every change is dated, and the earlier"
    " wording is kept."
)
# Until a manager picks some.
LATEST_EXAMPLES = 3


@dataclass(frozen=True)
class Progress:
    coverage: Coverage
    scope: Scope
    draft: ProgressDraft
    finished: Listing[Finished]
    named: Listing[Named]
    headings: Listing[ChangedHeading]
    # How many descriptions were "revised", and notes "added".
    changes: dict[str, int]
    examples: list[Example]
    # How many of the manager's picks belong in this report, whether or not they fit.
    picked: int

    @property
    def subject(self) -> str:
        return public_name(self.scope)

    @property
    def decided(self) -> int:
        days = self.scope.counts.breakdown(ALL_DECIDED)
        return sum(n for day, n in days.items() if self.coverage.includes(date.fromisoformat(day)))


def written_text(draft: ProgressDraft) -> ProgressDraft:
    """Until someone has saved any text, the usual text stands in."""
    if not draft.version:
        draft.title, draft.opening = USUAL_TITLE, USUAL_OPENING
    return draft


def progress_on(coverage: Coverage) -> Progress:
    draft = written_text(draft_of(coverage.project))
    picked = changes.examples_of(coverage, draft.examples)
    return Progress(
        coverage=coverage,
        scope=scope_of(project=coverage.project, outside=True),
        draft=draft,
        finished=achievements.collections_finished(coverage),
        named=achievements.people_named(coverage),
        headings=achievements.headings_changed(coverage),
        changes=changes.count_changes(coverage),
        examples=picked[-MOST_EXAMPLES:]
        or changes.examples_of(coverage, changes.candidates(coverage)[:LATEST_EXAMPLES]),
        picked=len(picked),
    )
