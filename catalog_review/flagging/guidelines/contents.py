"""The guide as it reads now: the shipped pages, with the archive's versions laid over them."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.urls import reverse

from catalog_review.flagging.analysis.texts import digest
from catalog_review.flagging.guidelines import shipped
from catalog_review.flagging.guidelines.markdown import Rendered, render_markdown
from catalog_review.flagging.guidelines.models import PageVersion

OWN_SECTION = "Our own pages"


@dataclass(frozen=True)
class Page:
    slug: str
    title: str
    body: str
    # Empty for one of the archive's own pages.
    shipped_source: str
    latest: PageVersion | None

    def get_absolute_url(self) -> str:
        return reverse("guidelines:page", args=[self.slug])

    @property
    def source(self) -> str:
        return shipped.source_of(self.title, self.body)

    @property
    def rendered(self) -> Rendered:
        return render_markdown(self.body)

    @property
    def rendered_as_chapter(self) -> Rendered:
        return render_markdown(self.body, top_heading=3)

    @property
    def sequence(self) -> int:
        return self.latest.sequence if self.latest else 0

    @property
    def stamp(self) -> str:
        """Forms carry this, to notice an edit or an upgrade that came after they were opened."""
        return digest(str(self.sequence), self.shipped_source)

    @property
    def edited(self) -> bool:
        return self.latest is not None and self.latest.state == PageVersion.State.WRITTEN

    @property
    def removed(self) -> bool:
        return not (self.edited or self.shipped_source)

    @property
    def shipped_source_seen(self) -> str:
        return self.latest.shipped_source if self.latest and self.edited else self.shipped_source

    @property
    def upgrade_waiting(self) -> bool:
        return bool(self.shipped_source) and self.shipped_source != self.shipped_source_seen


def find_page(slug: str) -> Page | None:
    """Also finds a removed page."""
    latest = PageVersion.objects.filter(slug=slug).order_by("sequence").last()
    return _page(slug, latest) if latest or slug in shipped.sources() else None


def all_pages() -> list[Page]:
    """Shipped pages in their order, then the archive's own by title, removed ones included."""
    later = PageVersion.objects.filter(slug=OuterRef("slug"), sequence__gt=OuterRef("sequence"))
    latest = {version.slug: version for version in PageVersion.objects.exclude(Exists(later))}
    pages = [_page(slug, latest.pop(slug, None)) for slug in shipped.sources()]
    own = [_page(slug, version) for slug, version in latest.items()]
    return pages + sorted(own, key=lambda page: page.title.casefold())


def sections(pages: list[Page]) -> dict[str, list[Page]]:
    """The table of contents. The archive's own pages come straight after the opening ones."""
    by_slug = {page.slug: page for page in pages if not page.removed}
    first, *rest = (
        (heading, [by_slug.pop(slug) for slug in slugs])
        for heading, slugs in shipped.SECTIONS.items()
    )
    own = [(OWN_SECTION, list(by_slug.values()))] if by_slug else []
    return dict([first, *own, *rest])


def _page(slug: str, latest: PageVersion | None) -> Page:
    source = shipped.sources().get(slug, "")
    if latest and (latest.state == PageVersion.State.WRITTEN or not source):
        return Page(slug, latest.title, latest.body, source, latest)
    title, body = shipped.title_and_body(source)
    return Page(slug, title, body, source, latest)
