"""Sign a collection off and reopen it. Neither a revision nor an import ends a sign-off."""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from catalog_review.catalog.models import Field, Fonds, Revision
from catalog_review.catalog.revisions import add_fields, revise, withdraw_fields
from catalog_review.catalog.visibility import not_withheld, unrestricted
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.reading.contents import undecided_flags
from catalog_review.flagging.reading.models import SignOff

LONGEST_NOTE = 2000
REASON = "Signing the collection off."


class TeamNote(NamedTuple):
    text: str
    # It speaks for the revisions that had been made by then.
    signed_at: datetime
    field_id: int | None

    def covers(self, current: Revision) -> bool:
        is_later = current.recorded_at > self.signed_at
        return not (is_later and reworded_since(self.signed_at).filter(pk=current.pk).exists())


def sign_offs() -> QuerySet[SignOff]:
    """Each comes with what `wording_of` needs."""
    every = SignOff.objects.select_related("author", "field__current", "field__unit")
    return every.annotate(
        is_open=not_withheld("field__current"), is_readable=unrestricted("field__current")
    )


def in_force(fonds: Fonds) -> SignOff | None:
    return sign_offs().filter(fonds=fonds, reopened_at=None).first()


def wording_of(signed: SignOff) -> str:
    """The note as it now stands. Blank if its field has been removed or is kept from the public."""
    if not (field := signed.field):
        return signed.note
    is_hidden = field.withdrawn or (field.internal and not field.unit.internal)
    return field.current.text if signed.is_open and signed.is_readable and not is_hidden else ""  # type: ignore[attr-defined]


def team_notes(scope: Q) -> dict[int, TeamNote]:
    """Those in force, by fonds id."""
    return {
        signed.fonds_id: TeamNote(wording_of(signed), signed.signed_at, signed.field_id)
        for signed in sign_offs().filter(scope, reopened_at=None)
    }


def reworded_since(moment: datetime) -> QuerySet[Revision]:
    """Current versions that differ from what stood then. An edit that was undone is no change."""
    earlier = Revision.objects.filter(field=OuterRef("field"), recorded_at__lte=moment)
    then = Subquery(earlier.order_by("-sequence").values("text")[:1])
    later = Revision.objects.filter(recorded_at__gt=moment, field__current=F("pk"))
    return later.alias(then=then).filter(Q(then__isnull=True) | ~Q(then=F("text")))


def version_of(signed: SignOff | None) -> str:
    """What a form carries, to show which sign-off and note its writer was reading."""
    return f"{signed.pk}:{signed.field.current_id if signed.field else ''}" if signed else ""


@transaction.atomic
def sign_off(
    fonds: Fonds,
    note: str,
    *,
    author: User,
    based_on: str = "",
    undecided: int = 0,
    describe_whole: bool = True,
) -> SignOff:
    """Take the place of any sign-off in force. `undecided` is how many flags its author accepts.

    With `describe_whole`, the note also becomes a field of the unit that describes the whole.
    """
    check_role(author, Role.ARCHIVIST)
    if not 0 < len(note := clean_text(note)) <= LONGEST_NOTE:
        raise Refused(f"Write a processing note of up to {LONGEST_NOTE:,} characters.")
    lock("flags")
    fonds = Fonds.objects.select_related("unit").get(pk=fonds.pk)
    if fonds.withdrawn:
        raise Refused("This collection is no longer in the catalogue.")
    earlier = in_force(fonds)
    if earlier and version_of(earlier) != based_on:
        if (earlier.author, earlier.note) == (author, note) == (author, wording_of(earlier)):
            # The same form, sent twice.
            return earlier
        raise Refused(
            f"The sign-off or its note was changed meanwhile, so yours was not saved. It was last "
            f"signed by {earlier.author}. Read their note, and sign again to replace it."
        )
    if (left := undecided_flags(Flag.objects.all(), fonds).count()) > undecided:
        raise Refused("More flags are undecided than when you opened this page. Look again.")
    field = _live_field(earlier)
    if not (describe_whole and fonds.unit):
        _take_back(field)
        field = None
    elif field and field.current.text != note:
        revise(field, note, author=author, reason=REASON, based_on=field.current_id)
    elif not field:
        field = _note_on_whole(fonds, note, author)
    SignOff.objects.filter(fonds=fonds, reopened_at=None).update(reopened_at=timezone.now())
    return SignOff.objects.create(
        fonds=fonds, author=author, note=note, field=field, undecided=left
    )


@transaction.atomic
def reopen(fonds: Fonds, *, author: User, based_on: str) -> bool:
    """Returns whether the note stays in the description, because the catalogue has taken it up."""
    check_role(author, Role.ARCHIVIST)
    lock("flags")
    if not (signed := in_force(fonds)):
        raise Refused("This collection is open already.")
    if version_of(signed) != based_on:
        raise Refused("The sign-off or its note was changed meanwhile, so it was not reopened.")
    SignOff.objects.filter(pk=signed.pk).update(reopened_at=timezone.now(), reopened_by=author)
    field = _live_field(signed)
    _take_back(field)
    return bool(field and field.imported_id)


def _live_field(signed: SignOff | None) -> Field | None:
    return signed.field if signed and signed.field and not signed.field.withdrawn else None


def _take_back(field: Field | None) -> None:
    """Once the source has a note, only the source can remove it."""
    if field and not field.imported_id:
        withdraw_fields([field])


def _note_on_whole(fonds: Fonds, note: str, author: User) -> Field:
    assert fonds.unit
    whole = fonds.unit
    # An earlier sign-off's note may have come back from the catalogue.
    same = whole.fields.filter(element="processing", withdrawn=False, current__text=note)
    if found := same.filter(internal=whole.internal).first():
        return found
    return add_fields({whole.pk: whole.internal}, "processing", note, author=author, reason=REASON)[
        0
    ]
