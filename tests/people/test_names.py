import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog_review.flagging.people.models import Naming
from catalog_review.flagging.people.names import naming_of_unnamed, read_name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Orde, Anne", "Miss Anne Orde"),
        ("Orde, John, Mrs", "Mrs. JOHN Orde"),
        ("Orde, Mrs John", "Mrs John Orde"),
        ("Orde, Mrs. Wolcott E.", "Mrs Wolcott E. Orde"),
        ("Orde, Dr. and Mrs. John", "Mrs John Orde"),
        ("Orde, John, Mr. and Mrs.", "Mrs John Orde"),
        ("Orde, John (Mrs.)", "MRS JOHN ORDE"),
        ("Orde (Mrs. John)", "Mrs John Orde"),
        ("Orde, Mrs. John, Jr.", "Mrs John Orde Jr"),
        ("Prof. Orde", "Professor Orde"),
        ("J.B. Orde", "Orde, J. B."),
        ("Zoë O'Hare", "Zoe O’Hare"),
    ],
)
def test_spellings_of_one_name_are_grouped(one, other):
    assert read_name(one).key == read_name(other).key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mrs John Orde", "John Orde"),
        ("Lady John Orde", "Sir John Orde"),
        ("Mrs Orde", "Miss Orde"),
        ("Mr J. Orde", "Miss J. Orde"),
        ("J. Orde", "John Orde"),
    ],
)
def test_names_that_may_be_two_people_are_not(one, other):
    assert read_name(one).key != read_name(other).key


@pytest.mark.parametrize(
    ("wording", "naming", "distinctive"),
    [
        ("Mrs O'Hare", Naming.TITLE_AND_SURNAME, False),
        ("Miss de la Tour-Vane", Naming.TITLE_AND_SURNAME, False),
        ("Mr King", Naming.TITLE_AND_SURNAME, False),
        ("Duchess of Fife", Naming.TITLE_AND_SURNAME, False),
        ("Aunt Jane", Naming.ONE_NAME, False),
        ("Orde", Naming.ONE_NAME, False),
        ("J. Orde", Naming.FULL_NAME, False),
        ("James VI", Naming.FULL_NAME, False),
        ("Mary King", Naming.FULL_NAME, True),
    ],
)
def test_only_a_spelled_out_name_reaches_across_fonds(wording, naming, distinctive):
    assert (read_name(wording).naming, read_name(wording).distinctive) == (naming, distinctive)


def test_groups_are_not_people_to_research():
    assert naming_of_unnamed("his second wife") == Naming.UNNAMED_RELATIVE
    assert naming_of_unnamed("Anne's baby") == Naming.UNNAMED_RELATIVE
    assert naming_of_unnamed("a laundress") == naming_of_unnamed("a child") == Naming.UNNAMED
    assert {naming_of_unnamed(words) for words in ("her sons", "Orde family", "et al")} == {None}


@given(st.text(max_size=30))
def test_any_span_can_be_read_as_a_name(wording):
    assert read_name(wording).surname in read_name(wording).key
