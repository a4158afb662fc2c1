import re

import pytest
from django.utils.text import slugify

from catalog_review.catalog.words import words_of
from catalog_review.flagging.guidelines import shipped
from catalog_review.flagging.guidelines.editing import OWN_PREFIX
from catalog_review.flagging.guidelines.markdown import render_markdown
from catalog_review.flagging.review.decisions import OTHER_CONCERN
from classifiers.codes import CODES
from classifiers.kinds import KINDS
from classifiers.topics import TERM_TOPICS

TITLES = {slugify(code): code for code in CODES} | {k.slug: k.label for k in KINDS.values()}


@pytest.mark.parametrize("slug", TITLES)
def test_every_code_and_kind_has_a_full_page(slug):
    title, body = shipped.title_and_body(shipped.sources()[slug])
    assert title == TITLES[slug]
    for part in ("## Why it matters", "**Before**", "**After**", "## When to leave the words"):
        assert part in body
    assert "(researching-a-name)" in body


@pytest.mark.parametrize(("slug", "topic"), TERM_TOPICS.items())
def test_every_topic_has_a_full_page_that_its_flags_lead_to(slug, topic):
    title, body = shipped.title_and_body(shipped.sources()[shipped.slug_for(f"Term: {topic}", "")])
    assert (title, slugify(title)) == (topic, slug)
    for part in ("**Before**", "## When to leave the words", "## Where people disagree"):
        assert part in body


def test_every_file_is_in_the_contents_and_every_link_leads_to_a_page():
    sources = shipped.sources()
    assert {path.stem for path in shipped.FOLDER.glob("*.md")} == set(sources)
    assert set(re.findall(r"\]\((.+?)\)", "".join(sources.values()))) <= set(sources)
    assert not any(slug.startswith(OWN_PREFIX) for slug in sources)
    assert all(f"[{code}]({slugify(code)})" in sources["codes"] for code in CODES)


def test_flags_with_no_kind_have_a_page_too():
    slugs = [shipped.slug_for(code, "") for code in ("Omission", "Term: Race", OTHER_CONCERN)]
    assert slugs == ["omission", "term-lists", "other-concern"]
    assert set(slugs) <= set(shipped.sources())


def test_the_opening_guide_takes_ten_minutes_at_150_words_a_minute():
    assert len(render_markdown(shipped.sources()["start"]).text.split()) <= 1500


def test_no_run_of_words_is_taken_from_the_paper_or_the_coders_notes(shared):
    def runs(text):
        words = words_of(text)
        return {tuple(words[at : at + 8]) for at in range(len(words) - 7)}

    files = ("papers/havens-gender-bias-classifiers.txt", "corpus/stereotype_notes.csv")
    theirs = " ".join((shared / name).read_text(encoding="utf-8") for name in files)
    assert not runs(" ".join(shipped.sources().values())) & runs(theirs)
