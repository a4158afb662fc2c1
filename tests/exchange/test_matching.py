"""The merge as plain functions, on trees that hypothesis shuffles."""

import copy
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.text.merge import Merge
from catalog_review.transfer.exchange.merging.fields import Known, judge, pair_fields
from catalog_review.transfer.exchange.merging.outline import NONE, Outline
from catalog_review.transfer.exchange.merging.units import match_units


def node(name, title=None, children=(), identifier="", code=""):
    return {
        "name": name,
        "title": title or f"t{name}",
        "children": list(children),
        "id": identifier,
        "code": code,
    }


def walk(unit):
    yield unit
    for child in unit["children"]:
        yield from walk(child)


def outline_of(top):
    outline = Outline()

    def add(unit, parent):
        index = outline.add(parent, unit["id"], unit["code"], "", [("title", unit["title"])])
        if "revised" in unit:
            outline.mark_revised(index, "", [("title", unit["revised"])])
        for child in unit["children"]:
            add(child, index)

    add(top, NONE)
    return outline


def assert_each_finds_itself(old, new):
    names = [unit["name"] for unit in walk(old)]
    found = match_units(outline_of(old), outline_of(new))
    expected = [unit["name"] if unit["name"] in names else None for unit in walk(new)]
    assert [None if index == NONE else names[index] for index in found] == expected


@st.composite
def trees(draw):
    units = [node(0)]
    for name in range(1, draw(st.integers(2, 25))):
        units.append(node(name))
        draw(st.sampled_from(units[:-1]))["children"].append(units[-1])
    return units[0]


def disturb(top, data):
    """Insert, remove, reorder and move units."""
    fresh = itertools.count(100)
    for action in data.draw(st.lists(st.sampled_from("irsm"), max_size=6)):
        siblings = data.draw(st.sampled_from(list(walk(top))))["children"]
        if action == "i":
            siblings.insert(data.draw(st.integers(0, len(siblings))), node(next(fresh)))
        elif action == "s":
            siblings[:] = data.draw(st.permutations(siblings))
        elif siblings:
            taken = siblings.pop(data.draw(st.integers(0, len(siblings) - 1)))
            if action == "m":
                data.draw(st.sampled_from(list(walk(top))))["children"].append(taken)


@given(trees(), st.data())
def test_units_without_ids_survive_insertion_removal_and_reordering(old, data):
    new = copy.deepcopy(old)
    disturb(new, data)
    assert_each_finds_itself(old, new)


@given(trees(), st.data(), st.sampled_from(["id", "code"]))
def test_ids_and_codes_hold_when_every_title_changes(old, data, key):
    for unit in walk(old):
        unit[key] = f"k{unit['name']}"
    new = copy.deepcopy(old)
    disturb(new, data)
    for unit in walk(new):
        unit["title"] = f"new{unit['name']}"
    assert_each_finds_itself(old, new)


@settings(max_examples=100)
@given(trees(), st.data(), st.booleans())
def test_identical_units_keep_their_places_whichever_are_revised(old, data, is_our_export):
    for unit in walk(old):
        unit["title"] = data.draw(st.sampled_from(["Letters", "Minutes"]))
        if data.draw(st.booleans()):
            unit["revised"] = data.draw(st.sampled_from(["Letters", "Ann's letters", "Plans"]))
    new = copy.deepcopy(old)
    for unit in walk(new):
        revised = unit.pop("revised", unit["title"])
        unit["title"] = revised if is_our_export else unit["title"]
    assert_each_finds_itself(old, new)


@pytest.mark.parametrize("key", ["id", "code"])
def test_ids_made_from_position_are_not_believed(key):
    old = node(0, children=map(node, range(1, 8)))
    new = copy.deepcopy(old)
    new["children"].insert(1, node(99))
    for top in (old, new):
        for number, unit in enumerate(walk(top)):
            unit[key] = f"c{number}"
    assert_each_finds_itself(old, new)


def test_reordered_series_keep_their_own_identical_files():
    def series(name, own):
        return node(name, "Box", [node(name + 1, "Letters"), node(name + 2, own)])

    first, second = series(10, "Plans"), series(20, "Maps")
    assert_each_finds_itself(node(0, children=[first, second]), node(0, children=[second, first]))


def test_identical_siblings_are_told_apart_by_their_neighbours():
    a, b, c = (node(name, "Letters") for name in "abc")
    old = node(0, children=[node(1), a, node(2), b, node(3), c, node(4)])
    new = node(0, children=[node(8), node(1), node(2), b, node(3), c, node(4), node(9)])
    assert_each_finds_itself(old, new)


def test_a_retitled_unit_is_found_beside_an_inserted_one():
    old = node(0, children=[node(1), node(2, "Letters of Mrs Oake to the harbour board")])
    retitled = node(2, "Letters of Mary Oake to the harbour board")
    assert_each_finds_itself(old, node(0, children=[node(9, "Plans"), retitled, node(1)]))


@given(*[st.sampled_from("abc")] * 3)
def test_the_three_way_merge_loses_neither_side(base, ours, theirs):
    since = {ours: 2} if ours != base else {}
    verdict = judge(Known(1, "title", ours, base, ours=bool(since), since_base=since), theirs)
    assert (verdict is Merge.CONFLICT) == (len({base, ours, theirs}) == 3)
    assert (verdict is Merge.TAKE) == (ours == base != theirs)


@given(st.permutations(["one", "two", "three", "new"]))
def test_repeated_notes_are_paired_by_their_text(texts):
    knowns = [Known(n, "note", text, text) for n, text in enumerate(["one", "two", "three"])]
    pairs, new = pair_fields(knowns, [FieldRecord("note", text) for text in texts])
    assert [record.text for _, record in pairs] == ["one", "two", "three"]
    assert [record.text for record in new] == ["new"]
