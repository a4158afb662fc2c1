"""Name a scope for readers outside the archive."""

from catalog_review.evidence.reports.counts.measures import PUBLIC
from catalog_review.evidence.reports.scopes import NOT_PUBLIC, Scope


def has_nothing_public(scope: Scope) -> bool:
    return scope.hidden or not (scope.empty or scope.counts[PUBLIC])


def public_name(scope: Scope) -> str:
    """A project of nothing but hidden fonds may well be named after them."""
    is_narrow = scope.subject or scope.fonds_ids
    return NOT_PUBLIC if is_narrow and has_nothing_public(scope) else scope.name
