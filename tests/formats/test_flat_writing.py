"""Fictional Calm and Dublin Core records."""

from catalog_review.core.formats.records import FieldRecord, UnitEdit

from .xml_support import export, read, save


def test_a_public_processing_note_stays_out_of_calms_staff_field(tmp_path):
    record = "<DScribeRecord><Title>Plans</Title><ArchNote>Ours</ArchNote></DScribeRecord>"
    path = save(tmp_path, f"<DScribeDatabase>{record}</DScribeDatabase>")
    edit = UnitEdit(additions=[FieldRecord("processing", "Revised")])
    [unit] = read(export(path, tmp_path / "out", {0: edit}))
    notes = [(f.text, f.internal) for f in unit.fields if f.element == "processing"]
    assert notes == [("Ours", True), ("Revised", False)]


def test_a_citation_follows_the_title_and_a_subject_drops_its_scheme(tmp_path):
    reply = (
        '<OAI-PMH xmlns:xsi="urn:x"><GetRecord><record><header/><metadata><dc><title>{0}</title>'
        "<subject{1}</subject><bibliographicCitation>{0}, Leith</bibliographicCitation>"
        "</dc></metadata></record></GetRecord></OAI-PMH>"
    )
    path = save(tmp_path, reply.format("Mrs Oake", ' xsi:type="dcterms:LCSH">Wives'))
    edit = UnitEdit({("title", 0): "Ann Oake", ("subject", 0): "Women"})
    out = export(path, tmp_path / "out", {read(path)[0].position: edit})
    assert out.read_text() == reply.format("Ann Oake", ">Women")
