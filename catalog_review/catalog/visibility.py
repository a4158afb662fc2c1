"""What each role may read. Every page, download and API call filters through here."""

from django.db.models import Q, QuerySet

from catalog_review.accounts.models import User
from catalog_review.catalog.models import Field, Fonds, Revision, Unit


def public_units(via: str = "") -> Q:
    """`via` is the lookup that leads to the unit, such as "field__unit__"."""
    return Q(**{f"{via}internal": False, f"{via}draft": False})


def public_fields(via: str = "") -> Q:
    return Q(**{f"{via}internal": False}) & public_units(f"{via}unit__")


def visible_fonds(user: User) -> QuerySet[Fonds]:
    return Fonds.objects.all() if user.is_archivist else Fonds.objects.filter(hidden=False)


def visible_units(user: User) -> QuerySet[Unit]:
    return Unit.objects.all() if user.is_archivist else Unit.objects.filter(public_units())


def visible_fields(user: User) -> QuerySet[Field]:
    return Field.objects.all() if user.is_archivist else Field.objects.filter(public_fields())


def visible_revisions(user: User) -> QuerySet[Revision]:
    if user.is_manager:
        return Revision.objects.all()
    unrestricted = Revision.objects.filter(restriction=None)
    return unrestricted if user.is_archivist else unrestricted.filter(public_fields("field__"))
