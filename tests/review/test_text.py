from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from catalog_review.flagging.review.diffs import word_diff
from catalog_review.flagging.review.highlights import Highlight, excerpt, highlight

TEXTS = st.lists(
    st.sampled_from(["Mrs", "wife", " ", " ", "\n", "<b>", "&amp;", '"', "é", "𝔄", "."]),
    max_size=25,
).map("".join)


class Characters(HTMLParser):
    """Each character of some HTML, with the element that it is in."""

    def __init__(self, html):
        super().__init__()
        self.found, self.inside = [], None
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.inside = tag

    def handle_endtag(self, tag):
        self.inside = None

    def handle_data(self, data):
        self.found += [(character, self.inside) for character in data]

    def outside(self, tag):
        return "".join(character for character, inside in self.found if inside != tag)


@given(TEXTS, st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=6), TEXTS)
def test_highlighting_marks_the_spans_and_changes_no_character(text, spans, title):
    html = highlight(
        text, [Highlight(start, end, "omission", title, title) for start, end in spans]
    )

    marked = {at for start, end in spans if end <= len(text) for at in range(start, end)}
    expected = [(letter, "mark" if at in marked else None) for at, letter in enumerate(text)]
    assert Characters(html).found == expected


def test_overlapping_flags_are_each_labelled_where_they_end():
    marks = [Highlight(0, 7, "omission", "A", "1"), Highlight(4, 13, "stereotype", "B", "2")]

    assert highlight("Mrs Tom Ashby", marks) == (
        '<mark class="hl-omission" title="A">Mrs </mark>'
        '<mark class="hl-omission hl-stereotype" title="A; B" data-label="1">Tom</mark>'
        '<mark class="hl-stereotype" title="B" data-label="2"> Ashby</mark>'
    )


def test_an_excerpt_shows_the_flag_between_whole_words():
    text = "before " * 100 + "chairman" + " after" * 100

    shown = Characters(excerpt(text, [Highlight(700, 708, "other", "")], 700, reach=20))

    assert shown.outside(None) == "chairman"
    assert set(shown.outside("mark").split()) == {"…", "before", "after"}


@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts(old, new):
    shown = Characters(word_diff(old, new))

    assert (shown.outside("ins"), shown.outside("del")) == (old, new)


def test_a_diff_keeps_a_changed_phrase_together():
    assert (
        word_diff("From Mrs Tom Ashby, 1901.", "From Edith Jane Ashby, 1901.")
        == "From <del>Mrs Tom</del><ins>Edith Jane</ins> Ashby, 1901."
    )


def test_a_short_diff_of_a_long_text_shows_the_change():
    padding = "word " * 50_000

    shown = word_diff(f"{padding}chairman {padding}", f"{padding}chair {padding}", context=20)

    assert "word <del>chairman</del><ins>chair</ins> word" in shown
    assert len(shown) < 100
