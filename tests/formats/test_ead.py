import pytest

from catalog_review.core.formats import limits
from catalog_review.core.formats.records import FormatError, ReadLog

from .xml_support import finding_aid, read, save, texts


def unit_with(tmp_path, body, **parts):
    return read(save(tmp_path, finding_aid(body, **parts)))[0]


def title(text):
    return f"<did><unittitle>{text}</unittitle></did>"


def test_breaks_and_paragraphs_separate_words_and_inline_markup_does_not(tmp_path):
    unit = unit_with(
        tmp_path,
        "<did><physdesc><extent>2 boxes</extent><extent>1 map</extent></physdesc></did>"
        "<bioghist><head>History</head><p>Mac<emph>Rae</emph>\n  wrote<lb/>often<lb/><lb/>home</p>"
        "<chronlist><chronitem><date>1901</date><event>Born</event></chronitem></chronlist>"
        "</bioghist>",
    )
    assert texts(unit) == [
        ("extent", "2 boxes 1 map"),
        ("biography", "MacRae wrote\noften\n\nhome\n\n1901 Born"),
    ]


def test_the_tree_comes_from_the_structure_and_late_notes_reach_their_unit(tmp_path):
    body = f"<dsc><c01>{title('A')}<c02/></c01><c01/></dsc><odd><p>After the list</p></odd>"
    units = read(save(tmp_path, finding_aid(body)))
    assert [unit.parent for unit in units] == [None, 0, 1, 0]
    assert texts(units[0]) == [("note", "After the list")]


def test_internal_text_never_enters_a_public_field(tmp_path):
    body = (
        '<did><unitid audience="internal">Vault 3</unitid></did>'
        '<scopecontent><p>From <persname audience="Internal">Ann</persname> a donor</p>'
        '<p audience="internal">Disputed</p></scopecontent>'
        '<descgrp audience="internal"><acqinfo><p>Price</p></acqinfo></descgrp>'
        f'<dsc><c audience="internal"><c audience="external">{title("Case")}</c></c><c/></dsc>'
    )
    top, _, inner, sibling = read(save(tmp_path, finding_aid(body)))
    assert [(field.text, field.internal) for field in top.fields] == [
        ("From a donor", False),
        ("Ann", True),
        ("Disputed", True),
        ("Price", True),
    ]
    assert top.reference_code == ""
    assert inner.internal and not sibling.internal


def test_identity_and_inherited_facts(tmp_path):
    header = (
        "<filedesc><publicationstmt><date>May 1987</date></publicationstmt></filedesc>"
        "<profiledesc><langusage>Written in <language>French.</language></langusage></profiledesc>"
    )
    body = (
        '<did><unitid type="aspace_uri">/repositories/2/resources/5</unitid><unitid>GD 1</unitid>'
        '<unitdate normal="1890/1899">1890s</unitdate>'
        "<langmaterial>In English and Gaelic</langmaterial></did>"
        '<odd type="publicationStatus"><p>Draft</p></odd>'
        "<dsc><c/><c><processinfo><p>Catalogued by A. Reid, 2004.</p></processinfo></c></dsc>"
    )
    top, first, second = read(save(tmp_path, finding_aid(body, header)))
    assert (top.reference_code, top.extra["aspace_uri"]) == ("GD 1", "/repositories/2/resources/5")
    assert (top.dates, top.year_from, top.year_to) == ("1890s", 1890, 1899)
    assert (top.material_languages, top.fields) == (["eng", "gla"], [])
    assert (first.description_language, first.written_year, first.draft) == ("fre", 1987, True)
    assert second.written_year == 2004


def test_the_date_of_an_export_is_not_the_date_of_writing(tmp_path):
    creation = "<creation>Produced using ArchivesSpace on <date>2024-01-02</date></creation>"
    assert (
        unit_with(tmp_path, "", header=f"<profiledesc>{creation}</profiledesc>").written_year
        is None
    )


def test_an_oai_reply_may_hold_several_finding_aids(tmp_path):
    records = "".join(
        f"<record><header><identifier>oai:{name}</identifier></header>"
        f"<metadata>{finding_aid(title(name) + '<dsc><c/></dsc>')}</metadata></record>"
        for name in "ab"
    )
    gone = '<record><header status="deleted"><identifier>oai:c</identifier></header></record>'
    reply = f"<ListRecords>{records}{gone}<resumptionToken>\n</resumptionToken></ListRecords>"
    read_log = ReadLog()
    a, child_a, b, child_b = read(save(tmp_path, f"<OAI-PMH>{reply}</OAI-PMH>"), read_log)
    assert (a.extra["oai_identifier"], b.extra["oai_identifier"]) == ("oai:a", "oai:b")
    assert (b.parent, child_a.parent, child_b.parent) == (None, a.position, b.position)
    assert (read_log.deleted_oai_identifiers, read_log.resumption_token) == (["oai:c"], "")


def test_no_records_is_said_plainly(shared):
    read_log = ReadLog()
    assert read(shared / "catalogues/oai/error-norecordsmatch.xml", read_log) == []
    assert "no records match" in read_log.messages[0]


@pytest.mark.parametrize("prolog", ["", '<!DOCTYPE ead SYSTEM "ead.dtd">', "<!DOCTYPE ead []>"])
def test_named_characters_need_no_dtd(tmp_path, prolog):
    body = "<did><unittitle>&pound;5&nbsp;&amp;amp;</unittitle>"
    body += '<unitdate normal="1901&ndash;1910"/></did>'
    unit = unit_with(tmp_path, body, prolog=prolog)
    assert (unit.fields[0].text, unit.dates) == ("£5 &", "1901–1910")


def test_external_entities_and_dtds_are_not_read(tmp_path):
    text = save(tmp_path, "PRIVATE", "other.txt")
    dtd = save(tmp_path, '<!ENTITY inside "PRIVATE">', "other.dtd")
    prolog = (
        f'<!DOCTYPE ead SYSTEM "{dtd.as_uri()}" [<!ENTITY far SYSTEM "{text.as_uri()}">'
        f'<!ENTITY % more SYSTEM "{dtd.as_uri()}">%more;<!ENTITY own "Ann">]>'
    )
    read_log = ReadLog()
    path = save(tmp_path, finding_aid(title("&own; &far;&inside; &eacute;"), prolog=prolog))
    assert texts(read(path, read_log)[0]) == [("title", "Ann é")]
    assert len(read_log.messages) == 2


def entities(levels, copies):
    declarations = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * copies}">' for n in range(levels))
    return f'<!DOCTYPE ead [<!ENTITY e0 "ha">{declarations}]>'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (finding_aid("\n\n" + title("Smith & Sons")), "line 3.*&amp;"),
        (finding_aid("\n<did><unittitle>A</did>"), "line 2.*<unittitle>"),
        (finding_aid("<dsc>\n<c>")[:-17], "line 2.*ends too soon"),
        (finding_aid(title("&unheardof;")), "Line 1.*&unheardof; is not defined"),
        (finding_aid("\n" + title("Zoë")).encode("latin-1"), "Line 2.*should be in UTF-8"),
        ('<?xml version="1.0" encoding="rot13"?><ead/>', "encoding rot13"),
        (finding_aid("<c>" * 5000), "nested deeper than the limit"),
        (finding_aid(title("&e9;"), prolog=entities(9, 10)), "expands past the limit"),
        (finding_aid(title("&e4;" * 900), prolog=entities(4, 10)), "expand past the limit"),
        (finding_aid(title("&e99;"), prolog=entities(99, 1)), "nested past the limit"),
        (finding_aid(title("a" * (limits.MAX_FIELD_CHARACTERS + 1))), "longer than the limit"),
        ("<!DOCTYPE html><html><body><br></body></html>", "web page"),
        ("<news><channel/></news>", "holds no EAD"),
        ('<OAI-PMH><error code="badVerb">No verb</error></OAI-PMH>', "badVerb. No verb"),
        ("", "empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(save(tmp_path, content))


@pytest.mark.parametrize(
    ("status", "draft"),
    [
        ("edited-full-draft", False),
        ("completed", False),
        ("unedited-full-draft", True),
        ("unverified-full-draft", True),
        ("edited-partial-draft", True),
        ("in_progress", True),
    ],
)
def test_the_finished_status_of_ead_1_is_no_draft(tmp_path, status, draft):
    content = finding_aid(title("A")).replace("<eadheader", f'<eadheader findaidstatus="{status}"')
    assert read(save(tmp_path, content))[0].draft == draft
