from hypothesis import given
from hypothesis import strategies as st

from catalog_review.core.text.merge import Merge, three_way


@given(*[st.sampled_from("abc")] * 3)
def test_a_merge_keeps_every_change_or_reports_a_conflict(base, ours, theirs):
    verdict = three_way(
        ours_changed=ours != base, theirs_changed=theirs != base, agree=ours == theirs
    )

    changes = {ours, theirs} - {base}
    assert (verdict is Merge.CONFLICT) == (len(changes) == 2)
    assert (verdict is Merge.ACKNOWLEDGE) == (ours == theirs != base)
    if verdict is not Merge.CONFLICT:
        assert changes <= {theirs if verdict is Merge.TAKE else ours}
