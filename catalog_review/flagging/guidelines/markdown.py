"""Markdown to sanitised HTML."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import nh3
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

# Typed HTML stays text. Images are off because the security policy would block them.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_TAGS = "a blockquote br code div em h2 h3 h4 h5 h6 hr li ol p pre strong ul"
_TABLE_TAGS = "table tbody td th thead tr"
_SLUG = re.compile(r"[a-z0-9-]+")
# A wide table scrolls within the page.
_SCROLLER = '<div class="scroll" tabindex="0" role="group" aria-label="Table">'
_PARSER.add_render_rule("table_open", lambda *_: f"{_SCROLLER}<table>")
_PARSER.add_render_rule("table_close", lambda *_: "</table></div>")


class Rendered(NamedTuple):
    html: SafeString
    # The words alone, and those of the first paragraph.
    text: str
    summary: str


@lru_cache(maxsize=512)
def render_markdown(body: str, top_heading: int = 2) -> Rendered:
    """The body's highest headings get the level `top_heading`, however they were typed."""
    tokens = _PARSER.parse(body)
    _level_headings(tokens, top_heading)
    blocks, summary = [], ""
    for opening, token in pairwise([Token("", "", 0), *tokens]):
        if token.children is None:
            blocks.append(token.content)
            continue
        _link_pages(token.children)
        blocks.append(_words(token.children))
        if opening.type == "heading_open":
            blocks[-1] += ":" * blocks[-1][-1:].isalnum()
        elif opening.type == "paragraph_open":
            summary = summary or blocks[-1]
            if opening.level and token.content.startswith(("**Before**", "**After**")):
                opening.attrSet("class", "specimen")
    html = nh3.clean(
        _PARSER.renderer.render(tokens, _PARSER.options, {}),
        tags={*_TAGS.split(), *_TABLE_TAGS.split()},
        attributes={
            "*": set(),
            "a": {"href"},
            "ol": {"start"},
            "div": {"tabindex", "role", "aria-label"},
        },
        allowed_classes={"p": {"specimen"}, "div": {"scroll"}},
        url_schemes={"http", "https", "mailto"},
    )
    return Rendered(mark_safe(html), " ".join(filter(None, blocks)), summary)


def _level_headings(tokens: list[Token], top: int) -> None:
    headings = [token for token in tokens if token.type.startswith("heading_")]
    typed = sorted({heading.tag for heading in headings})
    for heading in headings:
        heading.tag = f"h{min(6, top + typed.index(heading.tag))}"


def _link_pages(inline: list[Token]) -> None:
    """A link whose address is a bare slug leads to that page of the guide."""
    for token in inline:
        if token.type == "link_open" and _SLUG.fullmatch(slug := str(token.attrs["href"])):
            token.attrSet("href", reverse("guidelines:page", args=[slug]))


def _words(inline: list[Token]) -> str:
    return "".join(" " if token.type.endswith("break") else token.content for token in inline)
