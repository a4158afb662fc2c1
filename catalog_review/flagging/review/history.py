"""A description's versions, as one person may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.safestring import SafeString

from catalog_review.catalog.models import Field, Revision, Unit
from catalog_review.catalog.visibility import visible_fields, visible_revisions
from catalog_review.core.accounts.models import User
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.models import Action


@dataclass(frozen=True)
class Version:
    field: Field
    sequence: int
    recorded_on: date
    # None if the reader may not see it.
    revision: Revision | None
    before: "Version | None"

    @property
    def reason(self) -> str:
        """A reason may well repeat earlier words that the reader may not see."""
        earlier: Version | None = self
        while earlier and earlier.revision:
            earlier = earlier.before
        return self.revision.reason if self.revision and not earlier else ""

    @property
    def is_current(self) -> bool:
        return bool(self.revision and self.revision.pk == self.field.current_id)

    @property
    def restores_inherited(self) -> bool:
        earlier = self.before
        while earlier and self.revision:
            old = earlier.revision
            if old and old.inherited and old.text == self.revision.text:
                return True
            earlier = earlier.before
        return False

    def changes(self) -> SafeString | None:
        if self.revision and self.before and self.before.revision:
            return word_diff(self.before.revision.text, self.revision.text)
        return None


def versions_of(user: User, fields: Iterable[Field]) -> dict[int, list[Version]]:
    """By field id, oldest first."""
    by_id = {field.pk: field for field in fields}
    readable = visible_revisions(user).filter(field__in=by_id)
    revisions = readable.select_related("author", "restriction__manager").in_bulk()
    versions: dict[int, list[Version]] = {field_id: [] for field_id in by_id}
    every = Revision.objects.filter(field__in=by_id).order_by("field", "sequence")
    for pk, field_id, sequence, at in every.values_list("pk", "field", "sequence", "recorded_at"):
        earlier = versions[field_id]
        before = earlier[-1] if earlier else None
        day = timezone.localdate(at)
        earlier.append(Version(by_id[field_id], sequence, day, revisions.get(pk), before))
    return versions


def unit_on(day: date, user: User, unit: Unit) -> list[Version]:
    """A unit's fields at the end of that day, without notes that had been taken back by then."""
    order = list(ELEMENTS)
    undone = Action.objects.filter(
        batch=OuterRef("current__batch"), undone_by__done_at__date__lte=day
    )
    fields = visible_fields(user).filter(unit=unit).exclude(Exists(undone), withdrawn=True)
    ordered = sorted(fields.order_by("occurrence", "pk"), key=lambda f: order.index(f.element))
    standing = (standing_on(day, versions) for versions in versions_of(user, ordered).values())
    return [version for version in standing if version]


def standing_on(day: date, versions: list[Version]) -> Version | None:
    """The version at the end of that day, or None before the first was recorded."""
    return next((version for version in reversed(versions) if version.recorded_on <= day), None)
