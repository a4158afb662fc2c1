"""Change, add and remove random headings in every sample file, export and read again."""

import random

import pytest

from catalog_review.core.formats import registry
from catalog_review.core.formats.headings import TYPES, Authority, parts_of
from catalog_review.core.formats.records import FieldRecord, UnitEdit
from catalog_review.core.text.wording import wording

from .test_round_trip import samples
from .xml_support import export, finding_aid, read, save, schema_errors


def headings(unit):
    return [field for field in unit.fields if field.element == "subject"]


def edit_of(unit, chance):
    edit = UnitEdit()
    for field in headings(unit):
        key, parts = ("subject", field.occurrence), parts_of(field.text)
        parts[chance.randrange(len(parts))] = chance.choice(["R&D <Zoë>", "Mills -- 1900-1950"])
        if (text := chance.choice([None, "", "", " -- ".join(parts)])) is not None:
            edit.texts[key] = text
            edit.authorities[key] = Authority(field.heading_type, "fast", "urn:a&b")
    for kind in chance.sample(list(TYPES), 3):
        added = FieldRecord("subject", f"New {kind} -- Fife")
        edit.additions.append(added.having(Authority(kind, "fast", "urn:a&b")))
    return edit


@pytest.mark.parametrize(
    "folder", ["ead2002", "ead3", "oai", "marcxml", "marc21", "atom-csv", "aspace-bulk"]
)
def test_headings_read_back_as_written_and_ead_stays_valid(shared, tmp_path, folder):
    tried = 0
    for path, count in samples(shared, folder):
        if not count or path.stat().st_size > 300_000:
            continue
        chance, units, format = random.Random(path.name), read(path), registry.detect(path)
        chosen = sorted(units, key=lambda unit: -len(headings(unit)))[:5]
        edits = {unit.position: edit_of(unit, chance) for unit in chosen}
        out = export(path, tmp_path / f"out{path.suffix}", edits)
        for before, after in zip(units, read(out), strict=True):
            edit = edits.get(before.position, UnitEdit())
            wanted = [edit.texts.get(("subject", f.occurrence), f.text) for f in headings(before)]
            wanted += [field.text for field in edit.additions]
            found = [field.text for field in headings(after)]
            assert sorted(map(wording, found)) == sorted(map(wording, filter(None, wanted))), path
            tried += len(edit.texts) + len(edit.additions)
            for field in headings(after) if format in ("ead", "marcxml", "marc21") else ():
                if field.text.startswith("New ") and field.text.endswith(" -- Fife"):
                    kind = field.text.split()[1]
                    kind = "person" if kind == "name" and format != "ead" else kind
                    assert field.authority == (kind, "fast", "urn:a&b")
        if format == "ead" and (errors := schema_errors(out, shared)):
            assert not errors - schema_errors(path, shared), path
    assert tried


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<subject><part>Mills</part> <part>Fife</part></subject>", "Mills -- Fife"),
        ("<subject><part>Mills -- </part><part>Fife</part></subject>", "Mills -- Fife"),
        ("<geogname><part>Perth</part><part>(Scotland)</part></geogname>", "Perth (Scotland)"),
        (
            "<persname><part>Gow</part><part>Ann</part><part localtype='v'>Maps</part></persname>",
            "Gow Ann -- Maps",
        ),
    ],
)
def test_only_subdivisions_are_read_with_dashes(tmp_path, markup, text):
    [unit] = read(save(tmp_path, finding_aid(f"<controlaccess>{markup}</controlaccess>")))
    assert unit.fields[0].text == text


def test_the_uri_of_a_part_belongs_to_that_part(shared, tmp_path):
    units = read(path := shared / "catalogues/marcxml/duke-archival.xml")
    found = {field.text: field.authority for unit in units for field in headings(unit)}
    assert found["Slaves -- Maryland."] == ("subject", "lcsh", "")
    assert any(source == "fast" and "/fast/" in uri for _, source, uri in found.values())

    old = "Slaves -- Maryland -- 19th century."
    [(unit, field)] = ((u, f) for u in units for f in headings(u) if f.text == old)
    edit = UnitEdit({("subject", field.occurrence): old.replace("Slaves", "Enslaved persons")})
    out = export(path, tmp_path / "out", {unit.position: edit})
    lost = [n for n in ("sh85123347", "n79029831") if _count(n, out) < _count(n, path)]
    assert lost == ["sh85123347"]


def _count(words, path):
    return path.read_text(encoding="utf-8").count(words)


@pytest.mark.parametrize(
    ("content", "container"),
    [
        (finding_aid('<did><container type="othertype">60</container></did>'), "60"),
        (finding_aid('<did><container label="Box">6</container></did>'), "Box 6"),
        ("<DScribeRecord><Title>Deed</Title><BoxNo>4</BoxNo></DScribeRecord>", "Box 4"),
        (
            '<record><datafield tag="773"><subfield code="g">Box 1, folder 2.</subfield>'
            "</datafield></record>",
            "Box 1, folder 2",
        ),
        (
            "legacyId,parentId,title,levelOfDescription,culture,physicalObjectName,"
            "physicalObjectType\n1,,Deed,Item,en,Box 3|7,Box|Folder\n",
            "Box 3, Folder 7",
        ),
        (
            "ArchivesSpace field code,ead,title,hierarchy,level,type_1,indicator_1,type_2,"
            "indicator_2\n,x,Deed,1,File,box,3,folder,7\n",
            "Box 3, Folder 7",
        ),
    ],
)
def test_containers_are_read_from_each_format(tmp_path, content, container):
    assert [unit.container for unit in read(save(tmp_path, content))] == [container]
