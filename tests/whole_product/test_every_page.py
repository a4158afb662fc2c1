import pytest
from django.urls import reverse
from lxml import html

from catalog_review.catalog.models import Field, Unit
from catalog_review.core.accounts.models import Role
from tests.browser import assert_accessible
from tests.whole_product.crawling import crawl
from tests.worked_archive import INTERNAL_WORD, RESTRICTED_WORD, work_in_archive


@pytest.mark.parametrize(
    ("role", "hidden"),
    [
        (Role.VOLUNTEER, {INTERNAL_WORD, RESTRICTED_WORD}),
        pytest.param(Role.ARCHIVIST, {RESTRICTED_WORD}, marks=pytest.mark.one_database),
        (Role.MANAGER, set()),
    ],
)
def test_links_work_markup_stays_text_and_nothing_leaks(db, client_as, role, hidden):
    client = client_as(work_in_archive()[role])
    pages = list(crawl(client, ["/", "/search/?q=letter", "/review/?status=all"]))
    assert [(page.address, page.status) for page in pages if page.status >= 400] == []

    # Addresses can also be guessed.
    guesses = [reverse("catalog:unit", args=[unit.pk]) for unit in Unit.objects.all()]
    for field in Field.objects.all():
        guesses += [reverse(name, args=[field.pk]) for name in ("review:field", "review:history")]
    texts = {page.address: page.text for page in pages}
    texts |= {address: client.get(address).text for address in guesses}

    for word in (INTERNAL_WORD, RESTRICTED_WORD):
        shown_on = [address for address, text in texts.items() if word.lower() in text.lower()]
        assert shown_on == [] if word in hidden else shown_on
    for page in pages:
        injected = "//*[@data-injected or @onerror]"
        assert not (page.is_html and html.fromstring(page.text).xpath(injected)), page.address


def test_in_the_browser_every_page_is_accessible_and_runs_no_typed_markup(page_as, client_as):
    manager = work_in_archive()[Role.MANAGER]
    found = crawl(client_as(manager), ["/", "/search/?q=letter"], visits=1)
    addresses = {page.view: page.address for page in reversed(list(found)) if page.is_html}
    assert len(addresses) > 45

    faults = []
    for address in addresses.values():
        page = page_as(manager, address)
        assert page.locator("[data-injected], [onerror]").count() == 0, address
        try:
            assert_accessible(page)
        except AssertionError as fault:
            faults.append(str(fault))
    assert not faults, "\n".join(faults)
