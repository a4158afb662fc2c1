from hypothesis import given
from hypothesis import strategies as st

from catalog_review.flagging.review.passages import LINE, LINES_ON_A_LAPTOP, parts_of

PIECES = st.sampled_from(
    ["word ", "The end. ", "a; ", "\n", "\n\n", "x" * 300, "plain words " * 30]
)


@given(st.lists(PIECES, min_size=1, max_size=60).map("".join), st.data())
def test_nothing_is_lost_and_the_flagged_words_are_open(text, data):
    starts = data.draw(st.lists(st.integers(0, len(text) - 1), min_size=1, max_size=3))
    places = [(start, min(start + 9, len(text))) for start in sorted(starts)]

    parts = parts_of(text, places)

    assert "".join(text[start:end] for start, end, _ in parts) == text
    folds = [part.folded for part in parts for _ in range(part.start, part.end)]
    assert set(folds[slice(*places[0])]) == {""}
    assert not any("always" in folds[start:end] for start, end in places)
    assert len(folds) - folds.count("always") <= (LINES_ON_A_LAPTOP + 1) * LINE


def test_a_passage_is_made_of_whole_sentences():
    filler = "Mr. J. Orr kept the ledgers at the mill. " * 40
    text = f"{filler}Here it is. {filler}"

    before, *_, after = parts_of(text, [(len(filler), len(filler) + 4)])

    assert text[: before.end].endswith("mill. ") and text[: after.start].endswith("mill.")
