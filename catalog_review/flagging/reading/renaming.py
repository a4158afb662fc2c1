"""Give a fonds a name of the team's own. It is used here only, and no export carries it."""

from django.db import transaction

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.text import clean_text, one_line
from catalog_review.flagging.reading.models import ImportedTitle

LONGEST_NAME = 300


def catalogue_title(fonds: Fonds) -> str:
    """What it would be called if nobody had renamed it."""
    if fonds.unit:
        return str(fonds.unit)
    imported = ImportedTitle.objects.filter(fonds=fonds).first()
    return imported.title if imported else fonds.title


@transaction.atomic
def rename(fonds: Fonds, name: str | None, *, author: User, based_on: str) -> Fonds:
    """None goes back to the catalogue's title. `based_on` is the name that its author saw."""
    check_role(author, Role.ARCHIVIST)
    fonds = Fonds.objects.select_for_update(no_key=True).get(pk=fonds.pk)
    original = catalogue_title(fonds)
    if name is None or (name := one_line(clean_text(name))) == one_line(original):
        name = original
    elif not 0 < len(name) <= LONGEST_NAME:
        raise Refused(f"Give a name of up to {LONGEST_NAME} characters.")
    if one_line(fonds.title) not in (one_line(based_on), name):
        raise Refused(
            f"It has been renamed “{fonds.title}” meanwhile. Save again if you still want yours."
        )
    fonds.title, fonds.is_renamed = name, name != original
    fonds.save(update_fields=["title", "is_renamed"])
    if fonds.is_renamed and not fonds.unit:
        ImportedTitle.objects.get_or_create(fonds=fonds, defaults={"title": original})
    else:
        ImportedTitle.objects.filter(fonds=fonds).delete()
    return fonds
