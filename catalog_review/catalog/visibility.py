"""Filter querysets by what a role may read, for every page, download and API call.

A version is public if its unit and field are public and still in the catalogue, and it is neither
withheld (for staff) nor restricted (for managers). `via` is the lookup that leads from the model
being filtered to the unit or field, and `version` names its column that holds a revision's id.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog_review.catalog.models import Field, Fonds, Restriction, Revision, Unit, Withholding
from catalog_review.core.accounts.models import User


def unrestricted(version: str) -> Q:
    # Not a join through the revisions, which PostgreSQL would read whole.
    return Q(~Exists(Restriction.objects.filter(revision=OuterRef(version))))


def has_restriction(field: str) -> Q:
    return Q(Exists(Restriction.objects.filter(revision__field=OuterRef(field))))


def not_withheld(version: str) -> Q:
    return Q(~Exists(Withholding.objects.filter(revision=OuterRef(version))))


def public_units(via: str = "") -> Q:
    return Q(**{f"{via}{state}": False for state in ("internal", "draft", "withdrawn")})


def public_fields(via: str = "") -> Q:
    """Fields whose current version is public. One that is restricted is always withdrawn."""
    own = Q(**{f"{via}internal": False, f"{via}withdrawn": False})
    return own & public_units(f"{via}unit__") & not_withheld(f"{via}current")


def public_versions(version: str, via: str) -> Q:
    return public_fields(via) & not_withheld(version) & unrestricted(version)


def staff_versions(version: str, via: str) -> Q:
    """Pages about any version also show the current one."""
    return unrestricted(version) & unrestricted(f"{via}current")


def readable_versions(user: User, version: str, via: str) -> Q:
    if user.is_manager:
        return Q()
    return staff_versions(version, via) if user.is_archivist else public_versions(version, via)


def visible_fonds(user: User) -> QuerySet[Fonds]:
    every = Fonds.objects.all()
    return every if user.is_archivist else every.filter(hidden=False, withdrawn=False)


def visible_units(user: User) -> QuerySet[Unit]:
    return Unit.objects.all() if user.is_archivist else Unit.objects.filter(public_units())


def visible_fields(user: User) -> QuerySet[Field]:
    if user.is_manager:
        return Field.objects.all()
    return Field.objects.filter(unrestricted("current") if user.is_archivist else public_fields())


def visible_revisions(user: User) -> QuerySet[Revision]:
    return Revision.objects.filter(readable_versions(user, "pk", "field__"))
