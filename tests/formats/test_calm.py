from catalog_review.core.formats.records import FieldRecord, UnitEdit

from .test_round_trip import check_round_trip
from .xml_support import export, read, save, texts

EXPORT = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE DScribeDatabase SYSTEM "Catalog.dtd">
<DScribeDatabase Name="Catalog">
<DScribeRecord><RefNo>ABC/10/2</RefNo><Title>Bill for &pound;5</Title><Title/></DScribeRecord>
<DScribeRecord><RefNo>ABC</RefNo><Level>Collection</Level><Title>Reid papers</Title>
<Date>1914-18</Date><CatalogueStatus>Draft</CatalogueStatus>
<Description>Letters.

Diaries.</Description><Description>Maps</Description><AdminHistory>A weaver</AdminHistory>
</DScribeRecord>
<DScribeRecord><RefNo>ABC/1</RefNo><Title>Letters</Title></DScribeRecord>
<DScribeRecord><RefNo>ABC/1/1/</RefNo><Title>Letter</Title></DScribeRecord>
<DScribeRecord><RefNo>ABCD</RefNo><Title>Other</Title></DScribeRecord>
</DScribeDatabase>""".replace("\n", "\r\n")


def test_reference_numbers_give_the_tree_in_any_order(tmp_path):
    units = read(save(tmp_path, EXPORT))
    codes = {unit.position: unit.reference_code for unit in units}
    assert [(unit.reference_code, codes.get(unit.parent), unit.draft) for unit in units] == [
        ("ABC", None, True),
        ("ABC/10/2", "ABC", True),
        ("ABC/1", "ABC", True),
        ("ABC/1/1/", "ABC/1", True),
        ("ABCD", None, False),
    ]
    assert (units[0].level, units[0].year_from, units[0].year_to) == ("collection", 1914, 1918)
    assert texts(units[0])[1:3] == [("scope", "Letters.\n\nDiaries."), ("scope", "Maps")]
    assert texts(units[1]) == [("title", "Bill for £5")]


def test_a_revision_keeps_entities_and_a_context_note_is_labelled(tmp_path):
    edit = UnitEdit({("title", 0): "Receipt for £5"}, [FieldRecord("context_note", "Of its time")])
    out = export(save(tmp_path, EXPORT), tmp_path / "out", {0: edit})
    note = "<Title/><Notes>Context Note: Of its time</Notes>"
    assert out.read_bytes() == EXPORT.replace("Bill", "Receipt").replace("<Title/>", note).encode()


def test_random_revisions_read_back(tmp_path):
    path = save(tmp_path, EXPORT)
    for seed in range(10):
        check_round_trip(path, read(path), tmp_path, None, seed)
