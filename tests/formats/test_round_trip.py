"""Revise random fields in every sample file, export, read again and compare."""

import csv
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_review.formats import registry
from catalog_review.formats.elements import ELEMENTS
from catalog_review.formats.records import FieldRecord, UnitEdit
from catalog_review.formats.text import clean_text, one_line

from .xml_support import export, finding_aid, read, save, schema_errors, texts

WORDS = [
    *["Zoë", "Łucja", "R&D", "<b>", "]]>", "女性", "(née)", "&amp;", "O’Neil", "1901,", "the"],
    "\n",
    "\n\n",
]


def reword(text, chance):
    parts = re.split(r"(\s+)", text)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(parts) + 1)
        length = chance.choice([0, 1, 1, 2, 5, len(parts)])
        new = " ".join(chance.choices(WORDS, k=chance.choice([0, 1, 1, 3])))
        parts[start : start + length] = [chance.choice([new, f" {new} "])]
    return clean_text("".join(parts)) or "Untitled"


def check_round_trip(path, units, folder, shared, seed):
    chance = random.Random(seed)
    format = registry.detect(path)
    normal = one_line if format.startswith("marc") else str
    edits = {}
    for unit in units[:1] + chance.sample(units[1:], min(25, len(units) - 1)):
        edit = edits[unit.position] = UnitEdit()
        for field in unit.fields:
            if chance.random() < 0.6:
                edit.texts[field.element, field.occurrence] = reword(field.text, chance)
        for element in ["processing", *chance.sample(list(ELEMENTS), 2)]:
            edit.additions.append(FieldRecord(element, reword("A new note", chance)))
    out = export(path, folder / "out", edits)

    for before, after in zip(units, read(out), strict=True):
        edit = edits.get(before.position)
        if not edit:
            assert replace(after, written_year=0) == replace(before, written_year=0)
            continue
        wanted = [
            (f.element, edit.texts.get((f.element, f.occurrence), f.text)) for f in before.fields
        ]
        wanted += [(f.element, f.text) for f in edit.additions]
        wanted = [(element, normal(text)) for element, text in wanted]
        found = texts(after)
        if format == "ead":
            # The parts of an extent are always read with a space between them.
            wanted, found = (
                [(e, "".join(t.split()) if e == "extent" else t) for e, t in side]
                for side in (wanted, found)
            )
        assert sorted(found, key=lambda f: f[0]) == sorted(wanted, key=lambda f: f[0])
        assert (after.parent, after.identifier) == (before.parent, before.identifier)
    if format == "ead" and (errors := schema_errors(out, shared)):
        assert not errors - schema_errors(path, shared)


def samples(shared, folder):
    with (shared / "catalogues/expected.tsv").open(encoding="utf-8") as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t") if r["file"].startswith(folder)]
    assert rows
    return [(shared / "catalogues" / row["file"], int(row["units"])) for row in rows]


@pytest.mark.parametrize("folder", ["ead2002", "ead3", "oai", "marcxml", "marc21"])
def test_every_sample_gives_its_count_and_survives_revision(shared, tmp_path, folder):
    for path, count in samples(shared, folder):
        units = read(path)
        assert len(units) == count, path.name
        assert export(path, tmp_path / "same", {}).read_bytes() == path.read_bytes()
        if count:
            check_round_trip(path, units, tmp_path, shared, seed=path.name)


_text = st.sampled_from(
    ["Mrs ", "Reid", " and ", "é", "&eacute;", "&#38;", "\r\n  ", ", ", "&nbsp;", "&who;", "]]"]
    + ["<lb/>", "<!-- c -->", "<![CDATA[a & b]]>", '<name audience="internal">secret</name>']
)
_inline = st.recursive(
    st.lists(_text, max_size=4).map("".join),
    lambda inner: st.lists(inner | inner.map("<emph>{}</emph>".format), max_size=3).map("".join),
    max_leaves=5,
)
_block = _inline.map("<p>{}</p>".format) | st.lists(_inline, min_size=1, max_size=3).map(
    lambda items: "<list>{}</list>".format("".join(f"<item>{item}</item>" for item in items))
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(_block, min_size=1, max_size=4), st.integers())
def test_any_revision_of_any_markup_reads_back(tmp_path_factory, blocks, seed):
    folder = tmp_path_factory.getbasetemp()
    prolog = '<!DOCTYPE ead [<!ENTITY who "Ann <emph>Lee</emph>">]>'
    body = "<scopecontent><p>Start</p>" + "\n".join(blocks) + "</scopecontent>"
    path = save(folder, finding_aid(body, prolog=prolog), "markup")
    [before] = read(path)
    new = reword(before.fields[0].text, random.Random(seed))

    [after] = read(export(path, folder / "markup-out", {0: UnitEdit({("scope", 0): new})}))

    assert after.fields == [replace(before.fields[0], text=new), *before.fields[1:]]
