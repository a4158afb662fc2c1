"""Save a progress report's text, and pick its examples."""

from django.db import transaction

from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.evidence.reports.document.progress.changes import Example, examples_of
from catalog_review.evidence.reports.document.progress.coverage import Coverage
from catalog_review.evidence.reports.models import ProgressDraft
from catalog_review.flagging.projects.models import Project

# As many as fit on the second page.
MOST_EXAMPLES = 4


class TextConflict(Refused):
    def __init__(self, saved: ProgressDraft) -> None:
        super().__init__("Someone else has saved other text meanwhile. Yours is not saved yet.")
        self.saved = saved


def draft_of(project: Project | None) -> ProgressDraft:
    return ProgressDraft.objects.filter(project=project).first() or ProgressDraft(project=project)


def picked_examples(coverage: Coverage) -> list[Example]:
    """Those that belong to this period, and are still public."""
    return examples_of(coverage, draft_of(coverage.project).examples)


@transaction.atomic
def save_text(
    project: Project | None, version: int, title: str, opening: str, closing: str
) -> None:
    lock("progress")
    draft = draft_of(project)
    if draft.version and (title, opening, closing) == (draft.title, draft.opening, draft.closing):
        return
    if version != draft.version:
        raise TextConflict(draft)
    draft.title, draft.opening, draft.closing, draft.version = title, opening, closing, version + 1
    draft.save()


@transaction.atomic
def pick_example(coverage: Coverage, field_id: int) -> None:
    lock("progress")
    draft = draft_of(coverage.project)
    if not examples_of(coverage, [field_id]):
        raise Refused("That change has been undone, or is not public, so it cannot be an example.")
    if field_id in draft.examples:
        return
    if len(picked_examples(coverage)) >= MOST_EXAMPLES:
        raise Refused(f"Only {MOST_EXAMPLES} examples fit on the page. Remove one first.")
    draft.examples.append(field_id)
    draft.save()


@transaction.atomic
def drop_example(project: Project | None, field_id: int) -> None:
    lock("progress")
    draft = draft_of(project)
    if field_id in draft.examples:
        draft.examples.remove(field_id)
        draft.save()
