from catalog_review.core.formats.records import FieldRecord, UnitEdit

from .xml_support import export, read, save, texts

REPLY = """<OAI-PMH><GetRecord><record><header><identifier>oai:x:1</identifier></header><metadata>
<o:dc xmlns:o="urn:o" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Letters</dc:title>
<dc:identifier>https://example.org/1</dc:identifier><dc:identifier>MS 1</dc:identifier>
<dc:date>1890s</dc:date><dc:language>cy</dc:language></o:dc></metadata>
<about><dc><rights>Free to reuse</rights></dc></about></record></GetRecord></OAI-PMH>"""


def test_a_record_is_a_unit_and_a_statement_about_it_is_not(tmp_path):
    [unit] = read(save(tmp_path, REPLY))
    assert (unit.identifier, unit.reference_code) == ("oai:x:1", "MS 1")
    assert (unit.year_to, unit.material_languages) == (1899, ["wel"])


def test_an_internal_note_is_not_written_where_it_would_be_public(tmp_path):
    notes = [FieldRecord("content_warning", "Slurs"), FieldRecord("note", "Ours", internal=True)]
    path = save(tmp_path, REPLY)
    out = export(path, tmp_path / "out", {read(path)[0].position: UnitEdit(additions=notes)})
    assert b"<dc:description>Content Warning: Slurs</dc:description>" in out.read_bytes()
    assert texts(read(out)[0]) == [("title", "Letters"), ("content_warning", "Slurs")]
