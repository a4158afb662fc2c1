import re

from django.urls import reverse

from catalog_review.flagging.guidelines.contents import all_pages
from catalog_review.flagging.guidelines.editing import add_page
from catalog_review.flagging.guidelines.models import Readership
from catalog_review.flagging.guidelines.search import search

READABLE = ["/guide/", "/guide/?q=name", "/guide/whole/", "/guide/pages/our-rules/"]
TEAM_ONLY = ["/guide/check/", "/guide/pages/start/history/", "/guide/pages/start/edit/", "/"]


def test_the_guide_is_closed_until_a_manager_opens_it(client, client_as, archivist, manager):
    def open_to_all():
        return [path for path in READABLE + TEAM_ONLY if client.get(path).status_code == 200]

    def choose(user, readership):
        return client_as(user).post(reverse("guidelines:readers"), {"readership": readership.value})

    add_page("Rules", "Name everyone.", author=archivist)
    assert choose(archivist, Readership.PAGES).status_code == 403
    assert open_to_all() == []
    choose(manager, Readership.PAGES)
    assert open_to_all() == READABLE
    assert not any(archivist.name in client.get(path).text for path in READABLE)
    choose(manager, Readership.TEAM)
    assert open_to_all() == []


def test_search_puts_titles_first_and_needs_every_word(db):
    def found(query):
        return [match.page.slug for match in search(all_pages(), {}, query)]

    assert found("PRONOUN")[0] == "gendered-pronoun"
    assert found("herring caption") == found("herrings captions") == found("herr capt")
    assert found("herring caption") == ["gender-from-image"]
    assert found('"herring girls"') == ["gender-from-image"]
    assert found('"girls herring"') == found("herring zeppelin") == found("?!") == []


def test_search_takes_whole_words_and_the_readers_own_spellings(db):
    def found(query):
        return [match.page for match in search(all_pages(), {}, query)]

    assert found("transgender")[0].slug == "trans-and-gender-diverse-people"
    assert found("nonbinary") == found("Non-binary") and found("nonbinary")[0].slug == "non-binary"
    assert "honours" in [page.slug for page in found("honors")]
    assert "trans-and-gender-diverse-people" in [page.slug for page in found("deadnames")]
    assert "Miss " in found("Miss")[0].rendered.text
    assert all(re.search(r"(?i)\bmiss(es)?\b", page.source) for page in found("Miss"))


def test_a_page_says_who_wrote_it(client_as, volunteer):
    client = client_as(volunteer)
    assert "A language model wrote this page" in client.get("/guide/pages/start/").text
    assert client.get("/guide/pages/nothing/").status_code == 404
