from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from catalog_review.core.text.diff import SpanMap, between, matches, stretches
from catalog_review.core.text.excerpts import LONGEST_MARK, excerpt

WORDS = st.lists(st.sampled_from(["a", "letter", "é", ",", "from", "𝔄", "\n"]), max_size=12)
TEXTS = WORDS.map(" ".join)


@given(WORDS, WORDS, st.booleans())
def test_every_token_is_either_matched_with_its_equal_or_between_matches(old, new, substitute):
    pairs = matches(old, new, substitute=substitute)
    gaps = list(between(pairs, len(old), len(new)))

    assert all(old[a] == new[b] for a, b in pairs)
    for side, tokens in enumerate((old, new)):
        places = [pair[side] for pair in pairs] + [n for gap in gaps for n in gap[side]]
        assert sorted(places) == list(range(len(tokens)))


@given(WORDS, WORDS, WORDS)
def test_an_insertion_loses_no_token(start, added, end):
    assert len(matches(start + end, start + added + end)) == len(start + end)


@given(TEXTS, TEXTS)
def test_stretches_add_up_to_both_texts_and_alternate(old, new):
    parts = stretches(old, new)

    assert ("".join(part.old for part in parts), "".join(part.new for part in parts)) == (old, new)
    assert all((a.old == a.new) != (b.old == b.new) for a, b in pairwise(parts))


@given(TEXTS, TEXTS, TEXTS)
def test_a_span_is_followed_past_any_change_before_it(old, new, rest):
    spans = SpanMap(f"{old} Mrs Orde {rest}", f"{new} Mrs ORDE {rest}")

    assert spans.follow(len(old) + 1, len(old) + 9, 0) == (len(new) + 1, len(new) + 9)


def test_a_span_is_lost_when_it_grows_too_much():
    spans = SpanMap("Mrs Orde", "Mrs Anne Orde")

    assert (spans.follow(0, 8, 5), spans.follow(0, 8, 4)) == ((0, 13), None)


@given(TEXTS, TEXTS, st.integers(8, 30))
def test_an_excerpt_has_whole_words_within_reach_and_marks_each_cut(before, after, reach):
    before, after = (" ".join(side.split()) for side in (before, after))
    start = len(before) + 1

    shown = excerpt(f"{before} chairman {after}", (start, start + 8), reach)

    left, right = shown.before.removeprefix("…"), shown.after.removesuffix("…")
    assert shown.marked == "chairman"
    assert f" {before} ".endswith(f" {left}") and f" {after} ".startswith(f"{right} ")
    for kept, whole, marked in ((left, before, shown.before), (right, after, shown.after)):
        assert min(reach - 7, len(whole)) <= len(kept) <= reach
        assert ("…" in marked) == (len(kept) <= len(whole))


def test_an_excerpt_of_text_without_spaces_is_cut_to_length():
    assert excerpt("字" * 1000, (100, 900), 2) == (
        "…字字",
        "字" * (LONGEST_MARK - 1) + "…",
        "字字…",
    )
