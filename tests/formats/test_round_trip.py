"""Revise random fields in every sample file, export, read again and compare."""

import csv
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from catalog_review.core.formats import registry
from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.core.formats.other_text import is_prose
from catalog_review.core.formats.records import FieldRecord, UnitEdit
from catalog_review.core.formats.text import clean_text, one_line

from .xml_support import export, finding_aid, read, save, schema_errors, texts

WORDS = [
    *["Zoë", "Łucja", "R&D", "<b>", "]]>", "女性", "(née)", "&x;", "O’Neil", "1901,", "the"],
    "\n",
    "\n\n",
]
# These follow a revised title, or are read only while they have words of their own.
UNSTABLE = {"Preferred Citation", "Finding Aid Title", "Finding Aid Subtitle", "Heading"}
UNSTABLE |= {"Digital Object Title", "Language of Materials"}


def reword(text, chance):
    return chance.choice([replace_words, replace_words, reorder, rewrite_around])(text, chance)


def reorder(text, chance):
    """Shuffle paragraphs, clauses or runs of words."""
    separator = chance.choice([s for s in ("\n\n", ", ", " ") if s in text] or [" "])
    parts = text.split(separator)
    cuts = sorted(chance.choices(range(len(parts) + 1), k=3))
    runs = [parts[start:end] for start, end in zip([0, *cuts], [*cuts, len(parts)], strict=True)]
    chance.shuffle(runs)
    return clean_text(separator.join(part for run in runs for part in run))


def rewrite_around(text, chance):
    """Write a new sentence that keeps up to three of the old words."""
    words = chance.sample(text.split(), min(chance.randint(0, 3), len(text.split())))
    for word in ("journal kept by", "Kathleen Quill", "while abroad"):
        words.insert(chance.randint(0, len(words)), word)
    return " ".join(words)


def replace_words(text, chance):
    parts = re.split(r"(\s+)", text)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(parts) + 1)
        length = chance.choice([0, 1, 1, 2, 5, len(parts)])
        new = " ".join(chance.choices(WORDS, k=chance.choice([0, 1, 1, 3])))
        parts[start : start + length] = [chance.choice([new, f" {new} "])]
    return clean_text("".join(parts)) or "Untitled"


def identity(unit):
    names = "parent identifier reference_code level dates year_from year_to material_languages"
    return [getattr(unit, name) for name in names.split()]


def marked(path, *names):
    """The text of each element with one of these names that stands in a sentence."""
    parser = etree.XMLParser(resolve_entities=False)
    return {
        one_line("".join(node.itertext()))
        for node in etree.parse(str(path), parser).iter(*(f"{{*}}{name}" for name in names))
        if etree.QName(node.getparent()).localname in ("p", "unittitle", "item", "event", "did")
    }


def without_copies(unit):
    fields = [f for f in unit.fields if f.label not in UNSTABLE]
    return replace(unit, fields=fields, written_year=0)


def check_dates_and_numbers(path, out):
    names = "unitdate", "date", "num", "unitid"
    assert marked(out, *names) <= marked(path, *names) | {"", "2026-03-09"}


def check_round_trip(path, units, folder, shared, seed):
    chance = random.Random(seed)
    format = registry.detect(path)
    normal = one_line if format.startswith(("marc", "eac")) else str
    edits = {}
    for unit in units[:1] + chance.sample(units[1:], min(25, len(units) - 1)):
        edit = edits[unit.position] = UnitEdit()
        for field in unit.fields:
            if chance.random() < 0.6 and field.label not in UNSTABLE:
                text = reword(field.text, chance)
                if field.element != OTHER or is_prose(text):
                    edit.texts[field.element, field.occurrence] = text
        for element in ["processing", *chance.sample(sorted(ELEMENTS.keys() - {OTHER}), 2)]:
            edit.additions.append(FieldRecord(element, reword("A new note", chance)))
    out = export(path, folder / "out", edits)

    for before, after in zip(units, read(out), strict=True):
        edit = edits.get(before.position)
        if not edit:
            assert without_copies(after) == without_copies(before)
            continue
        wanted = [
            (f.element, edit.texts.get((f.element, f.occurrence), f.text))
            for f in without_copies(before).fields
        ]
        wanted += [(f.element, f.text) for f in edit.additions]
        wanted = [(element, normal(text)) for element, text in wanted]
        found = texts(without_copies(after))
        if format == "eac":
            # The schema puts a new term before the related names.
            wanted, found = sorted(wanted), sorted((e, one_line(text)) for e, text in found)
        if format == "ead":
            # The parts of an extent are always read with a space between them.
            wanted, found = (
                [(e, "".join(t.split()) if e == "extent" else t) for e, t in side]
                for side in (wanted, found)
            )
        assert sorted(found, key=lambda f: f[0]) == sorted(wanted, key=lambda f: f[0])
        assert identity(after) == identity(before)
    if format == "ead":
        check_dates_and_numbers(path, out)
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


# Each kind of element has words of its own, and prose is in lower case.
MARKED = {
    "unitdate": ["1917", "May 1850", "1901-1905"],
    "date": ["3 June 1777", "1666"],
    "num": ["42", "B/7"],
    "persname": ["Mrs John Oake", "Tregear, Edith"],
    "title": ["Ivanhoe", "Good Housekeeping"],
    "extref": ["Online Register"],
}
_marked = st.builds(
    lambda pair, pad: f"<{pair[0]}>{pad}{pair[1]}{pad}</{pair[0]}>",
    st.sampled_from([(name, text) for name, texts in MARKED.items() for text in texts]),
    st.sampled_from(["", "", " ", "\n  "]),
)
_prose = st.sampled_from(["letters ", " from ", ", ", " ", "<emph>mere</emph> ", "<lb/>", "(x)"])
_sentence = st.lists(_marked | _prose, min_size=1, max_size=6).map("".join).map("{} end".format)
_chronology = "<chronlist><chronitem><date>1666</date><event>{}</event></chronitem></chronlist>"
_note = st.lists(
    _sentence.map("<p>{}</p>".format) | _sentence.map(_chronology.format), min_size=1, max_size=3
).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(_sentence, _note, st.integers())
def test_markup_never_ends_up_around_other_words(tmp_path_factory, title, note, seed):
    folder, chance = tmp_path_factory.getbasetemp(), random.Random(seed)
    did = f"<did><unittitle>{title}</unittitle><unitdate>1999</unitdate></did>"
    path = save(folder, finding_aid(f"{did}<bioghist>{note}</bioghist>"), "marked")
    [before] = read(path)
    new = {
        (field.element, 0): chance.choice([reorder, rewrite_around])(field.text, chance)
        for field in before.fields
    }

    out = export(path, folder / "marked-out", {0: UnitEdit(new)})

    [after] = read(out)
    assert [field.text for field in after.fields] == list(new.values())
    assert identity(after) == identity(before)
    check_dates_and_numbers(path, out)
    for name in "persname", "title", "extref":
        own = set(re.findall(r"\w+", " ".join(MARKED[name])))
        for text in filter(None, marked(out, name)):
            words = set(re.findall(r"\w+", text))
            assert words & own and not any(word.islower() for word in words)
    for date in etree.parse(str(out)).iterfind(".//chronitem/date"):
        assert not re.search(r"\b[a-z]|Kathleen", date.text or "")
