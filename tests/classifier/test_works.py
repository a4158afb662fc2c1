"""Titles of works, brands and bodies with no markup stay out of the queue. All are fictional."""

import pytest

from classifiers.contract import Description

SCOPE = "Scope and Contents"
# The same words as a thing and as a person.
PAIRS = [
    ("Title", "Dr. Garrow's baking powder", "Dr. Garrow's lecture notes"),
    ("Title", "Advertisement for Mrs. Garrow's", "Tea for Mrs. Garrow"),
    ("Title", "Mr. Sparkle", "Letter from Mr. Sparkle"),
    ("Title", "Mr. Coffee", "Mr. Young"),
    ("Title", "Rev. Draft", "Rev. Baker"),
    ("Title", "The Return of Dr. Garrow", "The Funeral of Dr. Garrow"),
    ("Title", "Miss Garrow: a comedy in three acts", "Miss Garrow: photographs"),
    ("Title", "Mrs. Garrow's reel", "Mrs. Garrow's March 1921 speech"),
    ("Title", "Side A: Miss Garrow", "Side A: Interview with Miss Garrow"),
    ("Title", "The jolly boatman", "The boatman's accounts"),
    (SCOPE, "She was crowned Miss Garrow in 1950.", "She was taught by Miss Garrow in 1950."),
    (SCOPE, "He was in Mr. Garrow Goes to Town.", "He was in Mr. Garrow's class."),
    (SCOPE, "Songs include Blue moon; Mr. Garrow.", "Songs include Blue moon, by Mr. Garrow."),
    (SCOPE, "Contents: Blue moon -- The old postman.", "Contents: letters of a postman."),
    (SCOPE, "Score of a hymn, joy of man's desiring.", "Essay on the future of man."),
    (SCOPE, "House at 12 Shore Dr. Garrow, Ohio.", "House of Dr. Garrow, Ohio."),
]


@pytest.mark.parametrize(("field", "thing", "person"), PAIRS)
def test_a_thing_is_not_queued_where_a_person_is(model, field, thing, person):
    found = model.classify([Description(text, field) for text in (thing, person)])
    queued = [any(span.priority != "low" for span in one.spans) for one in found]
    assert queued == [False, True]
