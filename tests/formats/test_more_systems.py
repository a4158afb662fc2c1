"""Fictional MODS, EAC-CPF, MARC authority and Dublin Core records, and files that are refused."""

import io
import zipfile

import pytest

from catalog_review.core.formats import registry
from catalog_review.core.formats.headings import Authority
from catalog_review.core.formats.records import FieldRecord, FormatError, ReadLog, UnitEdit

from .test_other_text import marc, others
from .test_round_trip import check_round_trip
from .xml_support import export, read, save, texts

DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
MODS = """<modsCollection xmlns="http://www.loc.gov/mods/v3"><mods>
  <titleInfo type="alternative"><title>Picnic</title></titleInfo>
  <titleInfo><nonSort>The </nonSort><title>mill</title><subTitle>a view</subTitle></titleInfo>
  <name type="personal" authority="naf" valueURI="https://example.org/n1">
    <namePart type="family">Oake</namePart>
    <namePart type="given">Ann</namePart>
    <role><roleTerm type="text">poetess</roleTerm><roleTerm type="code">aut</roleTerm></role>
  </name>
  <originInfo><dateCreated point="start">1901</dateCreated>
<dateCreated point="end">1905</dateCreated></originInfo>
  <abstract>Mrs John Oake by the weir.</abstract>
  <note type="admin">Ask before lending</note>
  <subject authority="lcsh" valueURI="https://example.org/s1">
    <topic>Wives</topic>
    <geographic>Leith</geographic>
  </subject>
  <relatedItem type="host"><titleInfo><title>Oake album</title></titleInfo><note>Torn</note>
</relatedItem>
  <identifier type="local">OAK/1</identifier>
  <extension><scan><by>Jo Bloggs</by></scan></extension>
</mods></modsCollection>"""
EAC = """<eac-cpf xmlns:xlink="http://www.w3.org/1999/xlink"><control><recordId>p1</recordId>
<maintenanceHistory><maintenanceEvent><eventType>created</eventType>
<eventDateTime standardDateTime="1999-01-01"/></maintenanceEvent></maintenanceHistory></control>
<cpfDescription><identity><entityType>person</entityType>
<nameEntry><part>Mrs John Oake</part></nameEntry>
<nameEntry><part localType="surname">Oake</part><part>Ann</part>
<authorizedForm>ncarules</authorizedForm></nameEntry>
</identity><description><existDates><dateRange><fromDate>1870</fromDate><toDate>1950</toDate>
</dateRange></existDates>
<occupations><occupation><term vocabularySource="aat">poetesses</term></occupation></occupations>
<place><address><addressLine>Mill Lane</addressLine></address></place>
<biogHist><p>A devoted <span>wife</span>.</p><chronList><chronItem><date>1901</date>
<event>Married</event></chronItem></chronList></biogHist>
</description><relations><cpfRelation xlink:href="https://example.org/p2">
<relationEntry>Oake, John</relationEntry>
<descriptiveNote><p>Her husband</p></descriptiveNote></cpfRelation></relations></cpfDescription>
</eac-cpf>"""
EAC_2 = """<eac><control publicationStatus="inProcess"><recordId>p1</recordId>
<maintenanceHistory/></control>
<cpfDescription><identity><entityType value="person"/><nameEntry status="authorized">
<part>Oake, Ann</part></nameEntry>
</identity><description><biogHist><p>A weaver.</p><p audience="internal">In debt.</p></biogHist>
</description>
<relations><relation><targetEntity targetType="family" valueURI="https://example.org/f">
<part>Oake family</part></targetEntity>
</relation></relations></cpfDescription></eac>"""
AUTHORITY = marc(
    ("046", "f18700102", "g1950"),
    ("100", "aOake, John,", "cMrs.,", "d1870-1950"),
    ("400", "wnne", "aOake, Ann"),
    ("667", "aAsk her son"),
    ("678", "aA devoted wife -- and weaver."),
    leader="00000nz  a2200000n  4500",
)
WRAPPED = {
    "PastPerfect": "<metadata><dc-record><title>{}</title></dc-record></metadata>",
    "any": f"<list {DC}><item><dc:title>{{}}</dc:title></item></list>",
    "plain": "<metadata><record><title>{}</title><date>1901</date></record></metadata>",
    "DSpace": '<dublin_core><dcvalue element="title" qualifier="none">{}</dcvalue></dublin_core>',
    "default namespace": '<r><title xmlns="http://purl.org/dc/terms/">{}</title></r>',
    "RDF": f'<rdf:RDF xmlns:rdf="urn:r" {DC}><rdf:Description><dc:title>{{}}</dc:title>'
    "</rdf:Description></rdf:RDF>",
    "OAI-PMH": "<OAI-PMH><ListRecords><record><header><identifier>oai:1</identifier></header>"
    f"<metadata><q {DC}><dc:title>{{}}</dc:title></q></metadata></record></ListRecords></OAI-PMH>",
}


def headings(unit):
    return [(field.text, *field.authority) for field in unit.fields if field.authority]


def test_mods(tmp_path):
    [unit] = read(save(tmp_path, MODS))
    assert (unit.reference_code, unit.dates, unit.year_to) == ("OAK/1", "1901-1905", 1905)
    assert [text for text in texts(unit) if text[0] in ("title", "scope", "related")] == [
        ("title", "The mill"),
        ("scope", "Mrs John Oake by the weir."),
        ("related", "Oake album"),
        ("title", "Picnic"),
    ]
    assert headings(unit) == [
        ("Oake, Ann", "person", "naf", "https://example.org/n1"),
        ("Wives -- Leith", "subject", "lcsh", "https://example.org/s1"),
    ]
    assert others(unit) == [
        ("Subtitle", "a view", False),
        ("Role", "poetess", False),
        ("Admin", "Ask before lending", True),
        ("Related Item: Note", "Torn", False),
        ("Extension: Scan: By", "Jo Bloggs", True),
    ]


def test_a_reworded_mods_heading_claims_only_what_a_person_gave_it(tmp_path):
    path, old = save(tmp_path, MODS), ' authority="lcsh" valueURI="https://example.org/s1"'
    edit = UnitEdit({("subject", 0): "Women -- Leith"})
    expected = MODS.replace("Wives", "Women")
    assert export(path, tmp_path / "out", {0: edit}).read_text() == expected.replace(old, "")
    edit.authorities["subject", 0] = Authority("subject", "fast")
    out = export(path, tmp_path / "out", {0: edit})
    assert out.read_text() == expected.replace(old, ' authority="fast"')


def test_eac_cpf(tmp_path):
    path = save(tmp_path, EAC)
    [unit] = read(path)
    assert (unit.level, unit.dates, unit.written_year) == ("authority record", "1870-1950", 1999)
    assert texts(unit)[0] == ("title", "Oake, Ann")
    assert ("biography", "A devoted wife.\n\n1901 Married") in texts(unit)
    assert headings(unit) == [
        ("poetesses", "subject", "aat", ""),
        ("Oake, John", "name", "", "https://example.org/p2"),
    ]
    assert others(unit) == [
        ("Other Form of Name", "Mrs John Oake", False),
        ("Address Line", "Mill Lane", True),
        ("Relation Note", "Her husband", False),
    ]
    edit = UnitEdit({("biography", 0): "A wife.\n\n1901 Married", ("subject", 0): ""})
    occupations = EAC[EAC.index("\n<occupations>") : EAC.index("\n<place>")]
    expected = EAC.replace("devoted ", "").replace(occupations, "")
    assert export(path, tmp_path / "out", {0: edit}).read_text() == expected


def test_eac_cpf_2_hides_what_it_marks(tmp_path):
    [unit] = read(save(tmp_path, EAC_2))
    assert unit.markings == ["Publication status: inProcess"]
    notes = [(f.text, f.internal) for f in unit.fields if f.element == "biography"]
    assert notes == [("A weaver.", False), ("In debt.", True)]
    assert headings(unit) == [("Oake family", "family", "", "https://example.org/f")]


def test_a_marc_authority_record(tmp_path):
    path = save(tmp_path, AUTHORITY)
    [unit] = read(path)
    assert (unit.level, unit.year_from) == ("authority record", 1870)
    assert [(f.element, f.text, f.internal) for f in unit.fields] == [
        ("title", "Oake, John, Mrs., 1870-1950", False),
        ("other", "Oake, Ann", False),
        ("processing", "Ask her son", True),
        ("biography", "A devoted wife -- and weaver.", False),
    ]
    edit = UnitEdit({("biography", 0): "A skilled poet -- and weaver."})
    out = export(path, tmp_path / "out", {0: edit})
    assert out.read_bytes() == AUTHORITY.replace(b"devoted wife", b"skilled poet")


def test_an_authority_record_is_known_without_a_sound_leader(tmp_path):
    field = '<datafield tag="{}"><subfield code="a">{}</subfield></datafield>'.format
    source = f"<record><leader>nz a22 n</leader>{field(100, 'Oake')}{field(678, 'A wife')}</record>"
    assert texts(read(save(tmp_path, source))[0]) == [("title", "Oake"), ("biography", "A wife")]


@pytest.mark.parametrize("source", WRAPPED.values(), ids=WRAPPED)
def test_dublin_core_in_any_wrapper(tmp_path, source):
    path = save(tmp_path, source.format("Mrs Oake"))
    [unit] = read(path)
    edit = UnitEdit({("title", 0): "Ann Oake"})
    out = export(path, tmp_path / "out", {unit.position: edit})
    assert out.read_text() == source.format("Ann Oake")
    edit.additions.append(FieldRecord("context_note", "Renamed"))
    [unit] = read(export(path, tmp_path / "out", {unit.position: edit}))
    assert texts(unit) == [("title", "Ann Oake"), ("context_note", "Renamed")]


def test_dublin_core_keeps_a_nested_value_and_names_what_stands_outside_records(tmp_path):
    subject = "<rdf:Description><rdf:value>Wives</rdf:value></rdf:Description>"
    record = f"<rdf:Description><dc:subject>{subject}</dc:subject></rdf:Description>"
    source, read_log = f'<rdf:RDF xmlns:rdf="r" {DC}><by>Jo</by>{record}</rdf:RDF>', ReadLog()
    [unit] = read(save(tmp_path, source), read_log)
    assert (texts(unit), list(read_log.left_out)) == ([("subject", "Wives")], ["by"])


def test_the_log_that_dspace_hides_stays_hidden(tmp_path):
    log = '<dcvalue element="description" qualifier="provenance">Submitted by Jo</dcvalue>'
    [unit] = read(save(tmp_path, f"<dublin_core>{log}</dublin_core>"))
    assert others(unit) == [("Submission Log", "Submitted by Jo", True)]


@pytest.mark.parametrize("source", [MODS, EAC, EAC_2, AUTHORITY], ids=["mods", "eac", "2", "marc"])
def test_random_revisions_read_back(tmp_path, source):
    path = save(tmp_path, source)
    for seed in range(15):
        check_round_trip(path, read(path), tmp_path, None, seed)


def test_real_files_survive_revision(shared, tmp_path):
    counts = {}
    for path in (shared / "other-systems").glob("*.xml"):
        units = read(path)
        counts[path.stem] = registry.detect(path), len(units)
        check_round_trip(path, units, tmp_path, shared, seed=path.name)
    assert counts == {
        "aspace-oai_dcterms": ("oai_dc", 1),
        "aspace-oai_mods": ("mods", 1),
        "eac-cadell": ("eac", 1),
        "marc-authority": ("marcxml", 1),
        "pastperfect-objects": ("oai_dc", 301),
    }


def test_unimarc_is_refused_by_name(tmp_path):
    with pytest.raises(FormatError, match="UNIMARC"):
        read(save(tmp_path, marc(("100", "a19900101d1990"), ("200", "aLe moulin"))))


def dublin_core(content):
    return f'<rdf:RDF xmlns:rdf="r" {DC}><rdf:Description>{content}</rdf:Description></rdf:RDF>'


HIDDEN = {
    "Publish: no": dublin_core("<dc:title>Mill</dc:title><publish>no</publish>"),
    "Status: Draft": dublin_core("<dc:title>Mill</dc:title><status>Draft</status>"),
    "Confidential: Yes": "<DScribeRecord><Confidential>Yes</Confidential></DScribeRecord>",
    "Record status: deleted": marc(("245", "aMill"), leader="00000dam a2200000 a 4500"),
    "Maintenance status: cancelled": '<eac><control maintenanceStatus="cancelled"/></eac>',
    "": dublin_core("<dc:title>Mill</dc:title><public>1</public><framed>no</framed>"),
}


@pytest.mark.parametrize("marking", HIDDEN)
def test_a_record_that_says_it_is_not_public_is_hidden(tmp_path, marking):
    [unit] = read(save(tmp_path, HIDDEN[marking]))
    assert ("".join(unit.markings), unit.draft) == (marking, bool(marking))


def test_each_value_of_an_rdf_list_is_a_field(tmp_path):
    source = dublin_core(
        "<dc:subject><rdf:Bag><rdf:li>Wives</rdf:li><rdf:li>Mills</rdf:li></rdf:Bag></dc:subject>"
    )
    edit = UnitEdit({("subject", 0): "Women"}, [FieldRecord("subject", "Weirs")])
    [unit] = read(export(save(tmp_path, source), tmp_path / "out", {0: edit}))
    assert [text for _, text in texts(unit)] == ["Women", "Mills", "Weirs"]


def test_what_dspace_says_of_an_upload_is_neither_a_date_nor_public(tmp_path):
    source = dublin_core(
        "<dc:date>2019-03-01T10:00:00Z</dc:date><dc:date>1901</dc:date>"
        "<dc:description>Submitted by Jo (jo@example.org) on 2019-03-01</dc:description>"
    )
    [unit] = read(save(tmp_path, source))
    assert (unit.dates, unit.year_to, unit.fields[0].internal) == ("1901", 1901, True)


def test_mods_as_other_systems_write_it(tmp_path):
    source = """<mods><titleInfo><nonSort>L'</nonSort><title>usine</title></titleInfo>
    <name><displayForm>Mrs Oake</displayForm></name><originInfo><dateCreated>Edwardian</dateCreated>
    <dateCreated encoding="w3cdtf">1905</dateCreated></originInfo><location><shelfLocator>Box 3
    </shelfLocator></location><recordInfo><recordInfoNote>Retitled</recordInfoNote></recordInfo></mods>"""
    [unit] = read(save(tmp_path, source))
    assert (unit.dates, unit.year_from, unit.container) == ("Edwardian", 1905, "Box 3")
    assert texts(unit) == [
        ("title", "L'usine"),
        ("creator", "Mrs Oake"),
        ("processing", "Retitled"),
    ]


def test_eac_cpf_keeps_its_schemas_order_and_leaves_no_note_without_its_subject(tmp_path):
    def source(description):
        return f"<eac><cpfDescription><identity/>{description}</cpfDescription></eac>"

    term = '<localDescription localType="subject"><term>{}</term></localDescription>'.format
    added = f"<localDescriptions>{term('Mills')}{term('Weirs')}</localDescriptions>"
    places = "<places><place><placeName>Leith</placeName></place></places>"
    jobs = "<occupations><occupation><term>{}</term></occupation>"
    jobs += "<descriptiveNote><p>So listed</p></descriptiveNote></occupations>"
    edit = UnitEdit(additions=[FieldRecord("subject", text) for text in ("Mills", "Weirs")])
    out = export(save(tmp_path, source("")), tmp_path / "out", {0: edit})
    assert out.read_text() == source(f"<description>{added}</description>")

    edit.texts = {("subject", 0): "", ("subject", 1): ""}
    path = save(tmp_path, source(f"<description>{jobs.format('Wives')}{places}</description>"))
    out = export(path, tmp_path / "out", {0: edit})
    assert out.read_text() == source(f"<description>{added}{jobs.format('')}</description>")


def test_eac_cpf_prose_in_place_of_a_list_and_a_legal_status_are_public(tmp_path):
    prose = "<mandates><p>An act.</p><p>A deed.</p></mandates>"
    source = f"<eac-cpf>{prose}<legalStatus><term>Charity</term></legalStatus></eac-cpf>"
    [unit] = read(save(tmp_path, source))
    assert others(unit) == [
        ("Mandates", "An act.\n\nA deed.", False),
        ("Legal Status", "Charity", False),
    ]


@pytest.mark.parametrize("declared", ["Windows-1252", "utf-16"])
def test_windows_exports_are_read_and_keep_their_bytes(tmp_path, declared):
    odd = b"\x9d" if declared == "Windows-1252" else "é".encode()
    source = b'<?xml version="1.0" encoding="%s"?><dc><title>Mrs Oake</title><x>%s</x></dc>'
    source %= declared.encode(), odd
    out = export(
        save(tmp_path, source), tmp_path / "out", {0: UnitEdit({("title", 0): "Ann Oake"})}
    )
    assert out.read_bytes() == source.replace(b"Mrs", b"Ann")
    assert texts(read(out)[0]) == [("title", "Ann Oake")]


def test_an_escaped_tag_goes_when_it_would_be_left_as_a_word(tmp_path):
    text = "Letters &lt;b>of his wife&lt;br>and deeds"
    path = save(tmp_path, dublin_core(f"<dc:description>{text}</dc:description>"))
    [unit] = read(export(path, tmp_path / "out", {0: UnitEdit({("scope", 0): "Letters of Ann"})}))
    assert texts(unit) == [("scope", "Letters of Ann")]


def zipped(member):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo(member), "")
    return data.getvalue()


REFUSED = {
    "a Word document,": zipped("word/document.xml"),
    "a Word document": b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"),
    "Rich Text": r"{\rtf1 Title,Date}",
    "PDF": "%PDF-1.7\n",
    "JSON": '\ufeff[\n {"title": "Mill"}]',
    "Adlib XML": "<adlibXML><record><title>Mill</title><date>1901</date></record></adlibXML>",
    "Adlib tagged": "%0 1\nTI Mill\n**\n",
    "Natural": ":Collection\r\n-RefNo\r\nOAK\r\n".encode("utf-16"),
    "MarcEdit": "=LDR  00000npc\n",
    "Omeka": "<itemContainer><item><name>Dublin Core</name></item></itemContainer>",
    "news feed": f"<rss {DC}><item><dc:creator>Jo</dc:creator></item></rss>",
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_we_do_not_read_is_refused_by_name_with_advice(tmp_path, name):
    with pytest.raises(FormatError, match=f"{name}.*([Ee]xport|convert)"):
        registry.detect(save(tmp_path, REFUSED[name]))
