"""Changes to pages. Each adds a version, and none alters an earlier one."""

from dataclasses import replace
from itertools import count

from django.db import transaction
from django.utils.text import slugify

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.flagging.guidelines import shipped
from catalog_review.flagging.guidelines.contents import Page, all_pages, find_page
from catalog_review.flagging.guidelines.models import PageVersion

State = PageVersion.State

# No shipped page begins with this, so an upgrade cannot take the address of an archive's page.
OWN_PREFIX = "our-"


class PageConflict(Refused):
    def __init__(self, current: Page) -> None:
        super().__init__("This page changed after you opened it. Read it again first.")
        self.current = current


@transaction.atomic
def add_page(title: str, body: str, *, author: User, note: str = "") -> str:
    """Returns the new page's slug."""
    _begin(author)
    pages = all_pages()
    if any(page.title.casefold() == title.casefold() and not page.removed for page in pages):
        raise Refused("The guide already has a page with this title. Edit it, or choose another.")
    stem = OWN_PREFIX + (slugify(title)[:60] or "page")
    taken = {page.slug for page in pages}
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if slug not in taken)
    _append(Page(slug, title, body, "", None), State.WRITTEN, "", author, note)
    return slug


@transaction.atomic
def save_page(
    slug: str, stamp: str, title: str, body: str, *, author: User, note: str = ""
) -> None:
    """Saving the text that a page already has, as a second click does, changes nothing."""
    _begin(author)
    page = _existing(slug)
    if page.removed or (title, body) != (page.title, page.body):
        _check_stamp(page, stamp)
        written = replace(page, title=title, body=body)
        _append(written, State.WRITTEN, page.shipped_source_seen, author, note)


@transaction.atomic
def restore_version(version: PageVersion, stamp: str, *, author: User) -> None:
    note = f"Restored version {version.sequence}."
    save_page(version.slug, stamp, version.title, version.body, author=author, note=note)


@transaction.atomic
def use_shipped_text(slug: str, stamp: str, *, author: User) -> None:
    page = _unchanged(slug, stamp, author)
    if not (page.shipped_source and page.edited):
        raise Refused("This page has no other supplied text to go back to.")
    title, body = shipped.title_and_body(page.shipped_source)
    supplied, note = replace(page, title=title, body=body), "Went back to the supplied text."
    _append(supplied, State.SHIPPED, page.shipped_source, author, note)


@transaction.atomic
def keep_own_text(slug: str, stamp: str, *, author: User) -> None:
    """Record that the archive has seen an upgrade's text and prefers its own."""
    page = _unchanged(slug, stamp, author)
    if page.upgrade_waiting:
        _append(page, State.WRITTEN, page.shipped_source, author, "Kept our text after an upgrade.")


@transaction.atomic
def remove_page(slug: str, stamp: str, *, author: User) -> None:
    page = _unchanged(slug, stamp, author)
    if page.shipped_source:
        raise Refused("Flags and other pages link to this page. It can be edited but not removed.")
    if not page.removed:
        _append(page, State.REMOVED, "", author, "Removed the page.")


def _begin(author: User) -> None:
    check_role(author, Role.ARCHIVIST)
    lock("guide")


def _existing(slug: str) -> Page:
    if not (page := find_page(slug)):
        raise Refused("The guide has no such page.")
    return page


def _check_stamp(page: Page, stamp: str) -> None:
    if stamp != page.stamp:
        raise PageConflict(page)


def _unchanged(slug: str, stamp: str, author: User) -> Page:
    _begin(author)
    page = _existing(slug)
    _check_stamp(page, stamp)
    return page


def _append(page: Page, state: str, shipped_source: str, author: User, note: str) -> None:
    PageVersion.objects.create(
        slug=page.slug,
        sequence=page.sequence + 1,
        state=state,
        title=page.title,
        body=page.body,
        shipped_source=shipped_source,
        author=author,
        note=note,
    )
