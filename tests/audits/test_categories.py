import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_review.evidence.audits.hierarchy.audit import audit_hierarchy
from catalog_review.evidence.audits.hierarchy.measures import Histogram, compare_means
from catalog_review.evidence.audits.hierarchy.placing import UPLOADED, TaggedScheme, two_groups
from catalog_review.evidence.audits.hierarchy.schemes import read_scheme
from catalog_review.evidence.audits.hierarchy.tree import NEITHER, UNTAGGED, Category, Tree
from catalog_review.evidence.audits.results import AuditError, Conclusion


def scheme_of(categories):
    return TaggedScheme("Test", UPLOADED, Tree(categories), two_groups(c.group for c in categories))


@pytest.fixture(scope="module")
def lcc(shared):
    return audit_hierarchy([scheme_of(read_scheme(shared / "audits/hierarchy/lcc.csv"))])


@pytest.mark.parametrize(
    "topic, size, tagged, starts, depths, divergence, deeper, below, ps",
    [
        (
            "religion",
            571,
            (364, 170),
            (8, 7),
            (2.75, 4.14),
            0.1122,
            0.8824,
            (44.5, 23.29),
            (3e-17, 0.136, 0.136, 0.453),
        ),
        (
            "language_literature",
            920,
            (332, 260),
            (11, 9),
            (2.18, 3.33),
            0.1929,
            0.9524,
            (29.18, 27.89),
            (0.0035, 0.015, 0.017, 0.922),
        ),
        (
            "history",
            1518,
            (921, 551),
            (17, 10),
            (2.12, 2.8),
            0.0864,
            0.8571,
            (53.18, 54.1),
            (4e-22, 0.173, 0.09, 0.97),
        ),
        (
            "overall",
            3009,
            (1617, 981),
            (36, 26),
            (2.28, 3.35),
            0.122,
            0.87,
            (43.92, 36.73),
            (6e-36, 0.002, 0.001, 0.577),
        ),
    ],
)
def test_the_lcc_figures(lcc, topic, size, tagged, starts, depths, divergence, deeper, below, ps):
    found = lcc.figures["topics"][topic]
    level = found["level"]
    assert (found["categories"], found["count"]["counts"], found["starts"]) == (
        size,
        tagged,
        starts,
    )
    assert level["mean_depths"] == pytest.approx(depths, abs=0.005)
    assert level["jensen_shannon"] == pytest.approx(divergence, abs=5e-5)
    assert level["second_deeper"] == pytest.approx(deeper, abs=5e-5)
    assert found["descendants"]["means"] == pytest.approx(below, abs=0.005)
    assert found["count"]["p"] == pytest.approx(ps[0], rel=0.2, abs=0)
    assert found["count"]["p_shuffled"] == pytest.approx(ps[0], abs=0.002)
    shuffled = level["p"], level["second_deeper_p"], found["descendants"]["p"]
    assert shuffled == pytest.approx(ps[1:], abs=0.015)


def test_wordnet_where_a_category_has_several_parents(shared):
    scheme = scheme_of(read_scheme(shared / "audits/hierarchy/wordnet_mammals.csv"))
    found = audit_hierarchy([scheme]).figures["topics"]["overall"]
    assert scheme.groups[0] == "domestic"
    assert (found["starts"][0], found["count"]["counts"][0]) == (19, 398)
    assert found["level"]["mean_depths"][0] == pytest.approx(14.342, abs=5e-4)
    assert found["descendants"]["means"][0] == pytest.approx(20.0)


def branches(group, number, children):
    for n in range(number):
        yield Category(f"{group}{n}", "", group=group)
        yield from (Category(f"{group}{n}.{k}", "", [f"{group}{n}"]) for k in range(children))


def test_the_baseline_replaces_half_and_half():
    scheme = scheme_of([*branches("north", 6, 14), *branches("south", 6, 4)])

    def count(baseline):
        return audit_hierarchy([scheme], baseline=baseline).figures["topics"]["overall"]["count"]

    assert count(None)["counts"] == (90, 30)
    assert count(None)["p"] < 0.001
    assert count(("north", 0.75))["p"] == count(("south", 0.25))["p"] == 1
    with pytest.raises(AuditError, match="east"):
        count(("east", 0.3))


def test_a_few_categories_get_no_verdict():
    result = audit_hierarchy([scheme_of([*branches("north", 2, 2), *branches("south", 1, 0)])])
    assert {section.verdict for section in result.sections} == {Conclusion.TOO_THIN, None}
    assert result.verdict is Conclusion.TOO_THIN


def test_the_nearest_tag_is_inherited_and_disagreeing_parents_give_none():
    parents = {"a": "", "b": "", "c": "a", "d": "c", "e": "ab", "f": "e", "g": "a"}
    tree = Tree([Category(key, "", list(above)) for key, above in parents.items()])
    tags = tree.inherit(np.array([0, 1, 1, *[UNTAGGED] * 5]))
    assert tags.tolist() == [0, 1, 1, 1, NEITHER, NEITHER, 0, UNTAGGED]


def test_drawing_counts_equals_trying_every_relabelling():
    values = np.array([0, 1, 1, 2, 7, 3, 3, 8, 9])
    gaps = [
        abs(values[list(first)].mean() - np.delete(values, first).mean())
        for first in itertools.combinations(range(9), 4)
    ]
    found = compare_means(Histogram.of(values[:4], values[4:]), 20_000, np.random.default_rng(0))
    assert found.p == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-9), abs=0.004)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 99), min_size=1, max_size=3), max_size=10))
def test_depths_and_paths_agree_with_their_definitions(picks):
    parents = [set(), *({pick % n for pick in own} for n, own in enumerate(picks, 1))]
    tree = Tree([Category(str(n), "", [*map(str, own)]) for n, own in enumerate(parents)])
    depths, ways = [0], [1]
    for own in parents[1:]:
        depths.append(1 + sum(depths[parent] for parent in own) / len(own))
        ways.append(sum(ways[parent] for parent in own))
    assert tree.depths == pytest.approx(depths)
    assert tree.paths.toarray()[0].tolist() == ways


def test_only_a_closing_row_of_figures_is_a_total(tmp_path):
    path = tmp_path / "scheme.csv"
    path.write_text("id,parent,label\ntotal,,\nwar,total,Total war\nTotal,2,\n")
    assert [category.key for category in read_scheme(path)] == ["total", "war"]
    path.write_text("id,parent,label\n1,,War\n2,1,Total\n")
    assert [category.label for category in read_scheme(path)] == ["War", "Total"]
