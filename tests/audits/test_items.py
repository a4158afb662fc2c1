import numpy as np
import pytest
from scipy.stats import entropy

from catalog_review.evidence.audits.hierarchy.audit import audit_hierarchy
from catalog_review.evidence.audits.hierarchy.call_numbers import LccRanges, dewey_path, lcc_path
from catalog_review.evidence.audits.hierarchy.items import item_bias
from catalog_review.evidence.audits.hierarchy.placing import (
    DEWEY,
    LCC,
    UPLOADED,
    Item,
    TaggedScheme,
    call_number_tree,
    read_items,
)
from catalog_review.evidence.audits.hierarchy.schemes import read_scheme
from catalog_review.evidence.audits.hierarchy.tree import Category, Tree
from catalog_review.evidence.audits.results import AuditError, Conclusion

FAMILY = Tree([Category("top", ""), *(Category(key, "", ["top"]) for key in "abc")])


def measure(tree, first, second, **options):
    nodes = np.concatenate([np.repeat(np.arange(len(own)), own) for own in (first, second)])
    groups = np.repeat([0, 1], [sum(first), sum(second)])
    return item_bias(tree, nodes, groups, 0.5, 500, np.random.default_rng(0), **options)


@pytest.mark.parametrize(
    "gold, flatter", [([1, 2, 7], (0, 0)), ([7, 1, 2], (0, 0)), ([3, 4, 3], (1, 0))]
)
def test_figure_3_where_only_a_flatter_shape_is_a_bias(gold, flatter):
    # Items in the parent itself are no part of the spread over its children.
    found = measure(FAMILY, [0, *gold], [5, 1, 2, 7], fewest_items=20).distribution
    assert (found.eligible, found.flatter, found.p) == (1, flatter, None)
    if flatter == (1, 0):
        expected = entropy(gold, base=2), entropy([0.1, 0.2, 0.7], base=2)
        assert found.widest_gaps[0].entropies == pytest.approx(expected)


def test_a_category_needs_100_items_two_children_and_both_groups():
    assert measure(FAMILY, [0, 30, 30, 30], [0, 10]).distribution.eligible == 1
    assert measure(FAMILY, [0, 30, 30, 30], [0, 9]).distribution.eligible == 0
    assert measure(FAMILY, [0, 50, 50, 50], [10]).distribution.eligible == 0
    chain = Tree([Category("top", ""), Category("a", "", ["top"])])
    assert measure(chain, [0, 100], [0, 100]).distribution.eligible == 0


def shelves():
    classes = [Category(str(n), "") for n in range(20)]
    return Tree(
        [*classes, *(Category(f"{n}.{k}", "", [str(n)]) for n in range(20) for k in "abcd")]
    )


def test_planted_biases_are_found_one_by_one():
    even = [10] * 20 + [25] * 80
    confined = measure(shelves(), even, [10] * 20 + [70, 10, 10, 10] * 20)
    assert (confined.count.p, confined.level.p) == (1, 1)
    assert confined.distribution.flatter == (20, 0)
    assert confined.distribution.p < 0.01
    higher = measure(shelves(), even, [50] * 20 + [15] * 80)
    assert higher.level.p < 0.01
    assert higher.level.means == pytest.approx((2 - 10 / 110, 2 - 50 / 110))
    assert higher.distribution.flatter == (0, 0)


def test_a_small_group_is_not_called_confined_for_being_small():
    rng = np.random.default_rng(1)
    first, second = (rng.multinomial(size, [0] * 20 + [1 / 80] * 80) for size in (9000, 200))
    found = measure(shelves(), first, second)
    assert found.count.p < 0.001
    assert found.distribution.flatter[0] >= 18
    assert found.distribution.p > 0.05


@pytest.mark.parametrize(
    "number, path",
    [
        ("745.5/92", "700–799 740–749 745 745.5 745.59 745.592"),
        ("200", "200–299"),
        ("j 220 S65", "200–299 220–229"),
        ("5.13", "000–099 000–009 005 005.1 005.13"),
        ("813'.50", "800–899 810–819 813 813.5"),
        ("[Fic]", ""),
        ("1999", ""),
    ],
)
def test_deweys_tree_comes_from_its_digits(number, path):
    assert dewey_path(number) == path.split()


@pytest.mark.parametrize(
    "number, path",
    [
        ("qa 76.76 .O63 1999", "Q QA QA1–99 QA76 QA76.76"),
        ("E185.A1", "E E100–199 E185"),
        ("MLCS 93/01234", ""),
        ("LOT 1234", ""),
    ],
)
def test_a_tree_from_lcc_numbers_alone(number, path):
    assert lcc_path(number) == path.split()


def test_call_numbers_go_to_the_narrowest_range_of_an_outline(shared):
    tree = Tree(read_scheme(shared / "audits/hierarchy/lcc.csv"))
    outline = LccRanges(tree)
    places = {"TT820 .B4": "TT697-927", "QA76.76.O63": "QA76.75-76.765", "TT9999": "TT"}
    assert {number: tree.categories[outline.place(number)].code for number in places} == places
    assert outline.place("Thesis") is None


def test_two_schemes_are_compared_on_the_items_that_both_hold():
    # One scheme spreads both groups alike; the other puts one group's books in a corner.
    items = [
        Item(
            group=group, lcc=f"B{letter}{k + 1}00", dewey=f"{n + 1}{k + 1 if group == 'a' else 1}5"
        )
        for n, letter in enumerate("LMPQRSTV")
        for k in range(4)
        for group in "ab" * 15
    ]
    items.append(Item(group="a", lcc="BL100"))
    schemes = [
        TaggedScheme(kind, kind, call_number_tree(kind, (getattr(i, kind) for i in items)), ())
        for kind in (LCC, DEWEY)
    ]
    result = audit_hierarchy(schemes, items)
    figures = result.figures
    assert figures["items_not_placed"] == 1
    assert figures["items"]["distribution"]["flatter"] == (0, 0)
    assert figures["second_scheme"]["items"]["distribution"]["flatter"] == (8, 0)
    assert result.verdict is Conclusion.BIASED
    assert ["Flatter for a, for each flatter for b", "–", "–"] in result.sections[0].tables[0].rows


def test_a_table_of_items_as_people_type_it(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text("id;gender;loans\na;Male.;1 200\nb;ｆ;1.200\nc\0;NULL;3.0\n", encoding="utf-8")
    found = [(item.name, item.group, item.loans) for item in read_items(path)]
    assert found == [("a", "men", 1200), ("b", "women", 1200), ("c", "", 3)]
    path.write_text("id;loans\na;1.000\n")
    with pytest.raises(AuditError, match="Line 2: “1.000”"):
        read_items(path)


def test_items_per_category_and_circulation(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text(
        "Category;Gender;In circulation;Loans\n"
        "Hills;F;yes;4\nn;female;yes;0\nn1;M;no;0\ns;Man;yes;2\ns;;yes;\nnowhere;F;yes;9\n"
    )
    tree = Tree(
        [
            Category("n", "North", group="north"),
            Category("n1", "Hills", ["n"]),
            Category("s", "South", group="south"),
        ]
    )
    scheme = TaggedScheme("Map", UPLOADED, tree, ["north", "south"])
    figures = audit_hierarchy([scheme], read_items(path), ["women", "men"]).figures
    whole = figures["topics"]["overall"]
    assert whole["items_per_node"] == [1.5, 2]
    north = {"items": 3, "circulating": pytest.approx(2 / 3), "borrowed": 0.5, "mean_loans": 4}
    assert whole["circulation"][0] == north
    assert [use["borrowed"] for use in figures["item_circulation"]] == [0.5, 1]
