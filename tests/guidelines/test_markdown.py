import lxml.html
import pytest

from catalog_review.flagging.guidelines.markdown import render_markdown


@pytest.mark.parametrize(
    "body",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](JaVa&#83;cript:alert(1))",
        "[a](data:image/png;base64,AAAA)",
        "![a](https://example.org/a.png)",
        '[a](https://example.org "<table> onclick=x")',
        '```" onclick="x\ncode\n```',
        "| a |\n|--:|\n| b |",
    ],
)
def test_nothing_typed_can_run_load_or_style_anything(body):
    for element in lxml.html.fromstring(f"<div>{render_markdown(body).html}</div>").iter():
        assert element.tag not in ("script", "img")
        assert set(element.attrib) <= {"href", "rel", "class", "tabindex", "role", "aria-label"}
        assert element.get("href", "https:").startswith("https:")


def test_angle_brackets_stay_as_text():
    assert "Use &lt;persname&gt; here" in render_markdown("Use <persname> here").html


def test_headings_fit_under_the_title_however_they_were_typed():
    assert render_markdown("# A\n\n#### B").html.split() == ["<h2>A</h2>", "<h3>B</h3>"]


def test_a_bare_slug_links_to_its_page_and_the_first_paragraph_is_the_summary():
    rendered = render_markdown("## Names\n\nSee *the*\n[codes](codes).\n\nMore.")
    assert 'href="/guide/pages/codes/"' in rendered.html
    assert rendered.summary == "See the codes."
