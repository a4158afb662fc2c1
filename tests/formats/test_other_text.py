"""Text for which we have no element, in fictional records."""

import pytest
from pymarc import Field, Record, Subfield

from catalog_review.core.formats.other_text import is_prose, other_field
from catalog_review.core.formats.records import ReadLog, UnitEdit

from .xml_support import export, finding_aid, read, save, texts


def others(unit):
    return [(f.label, f.text, f.internal) for f in unit.fields if f.element == "other"]


def calm(fields, database="Catalog"):
    record = f"<DScribeRecord>{fields}</DScribeRecord>"
    return f'<DScribeDatabase Name="{database}">{record}</DScribeDatabase>'


def marc(*fields, leader="00000npc a2200000   4500"):
    record = Record(leader=leader)
    for tag, *parts in fields:
        record.add_field(Field(tag, [" ", " "], [Subfield(p[0], p[1:]) for p in parts]))
    return record.as_marc()


def test_codes_links_and_answers_are_not_prose():
    values = ["Weavers", "MS12a", "12/4", "scan.tif", "https://example.org/a b", "Yes", "織工"]
    assert list(filter(is_prose, values)) == ["Weavers", "織工"]


@pytest.mark.parametrize(
    ("label", "text", "hidden"),
    [
        ("DonorAddress", "Mill Lane", True),
        ("purchase_price", "Ten pounds", True),
        ("HOMELOC", "Attic", True),
        ("Staff comments", "Ask first", True),
        ("Entered by", "Ann Oake", True),
        ("Extra", "Ring ann@example.org", True),
        ("Extra", "Ring 0131 496 0000", True),
        ("Extra", "Letters of 1901-1905, numbered 100-200", False),
        ("Admin History", "A weaver", False),
        ("Caption", "The donor at home", False),
    ],
)
def test_text_that_may_be_for_staff_is_hidden_until_a_person_says_otherwise(label, text, hidden):
    field = other_field(label, text)
    assert (field.internal, label in field.marking) == (hidden, hidden)


def test_ead_parts_are_read_under_their_labels_and_revised_in_place(tmp_path):
    header = "<titlestmt><titleproper>Guide to {0} papers</titleproper></titlestmt>"
    body = (
        "<did><unittitle>Oake papers</unittitle><physloc>Bay two</physloc>"
        "<langmaterial>Some are in {0}.</langmaterial><unitid type='old'>Pile {{}}</unitid></did>"
        "<bioghist><head>{0} life</head><p>A weaver.</p></bioghist>"
        "<prefercite><head>Citation</head><p>{0} letters</p>"
        "<p audience='internal'>Ask</p></prefercite>"
        '<dao title="{0} boat"/><dao title="Oake papers"/><local><remark>{0} word</remark></local>'
    )
    source = finding_aid(body, header + "<revisiondesc><change>Typed</change></revisiondesc>")
    path, read_log = save(tmp_path, source.format("Eskimo")), ReadLog()
    [unit] = read(path, read_log)
    assert others(unit) == [
        ("Physical Location", "Bay two", True),
        ("Language of Materials", "Some are in Eskimo.", False),
        ("Heading", "Eskimo life", False),
        ("Preferred Citation", "Eskimo letters", False),
        ("Preferred Citation", "Ask", True),
        ("Local: Remark", "Eskimo word", False),
        ("Digital Object Title", "Eskimo boat", False),
        ("Finding Aid Title", "Guide to Eskimo papers", False),
    ]
    assert read_log.messages == ["Kept in the file, but not read or reviewed: head, revisiondesc."]
    new = {(f.element, f.occurrence): f.text.replace("Eskimo", "Inuit") for f in unit.fields}
    out = export(path, tmp_path / "out", {0: UnitEdit(new)}).read_text()
    assert out.split("</eadheader>")[1] == source.format("Inuit").split("</eadheader>")[1]
    assert header.format("Inuit") in out


def test_a_persons_own_revision_of_a_citation_wins_over_the_title(tmp_path):
    body = "<did><unittitle>Mrs Oake papers</unittitle></did>"
    body += "<prefercite><p>Mrs Oake papers</p></prefercite>"
    edit = UnitEdit({("title", 0): "Ann Oake papers", ("other", 0): "Papers of Ann Oake"})
    [unit] = read(export(save(tmp_path, finding_aid(body)), tmp_path / "out", {0: edit}))
    assert texts(unit) == [("title", "Ann Oake papers"), ("other", "Papers of Ann Oake")]


def test_calm_keeps_logins_out_and_numbers_new_elements_last(tmp_path):
    fields = (
        "<CorpName>Mill Society</CorpName><Subject>Mills</Subject><Creator>jbloggs</Creator>"
        "<Origination>Ann Oake</Origination><UserWrapped1>A wife</UserWrapped1>"
        "<Location>Top shelf</Location><Modifier>Jo Bloggs</Modifier>"
    )
    read_log = ReadLog()
    [unit] = read(save(tmp_path, calm(fields)), read_log)
    assert texts(unit)[:3] == [
        ("subject", "Mills"),
        ("subject", "Mill Society"),
        ("creator", "Ann Oake"),
    ]
    assert others(unit) == [
        ("User Wrapped 1", "A wife", False),
        ("Location", "Top shelf", True),
        ("Record Modifier", "Jo Bloggs", True),
    ]
    assert list(read_log.left_out) == ["Creator"]


def test_calms_other_databases(tmp_path):
    person = "<Surname>Oake</Surname><Title>Lady</Title><Activity>A weaver</Activity>"
    [unit] = read(save(tmp_path, calm(person, "Persons")))
    assert texts(unit) == [("title", "Oake"), ("biography", "A weaver"), ("other", "Lady")]
    [gift] = read(save(tmp_path, calm("<Title>Gift</Title>", "Accession")))
    assert (unit.level, unit.draft, gift.draft) == ("authority record", False, True)


def test_marc_fields_and_subfields_are_read_and_revised_in_place(tmp_path):
    def record(word):
        return marc(
            ("035", "a(X)12"),
            ("245", "aDiary /", f"cby an {word}."),
            ("490", f"a{word} papers ;", "v3"),
            ("773", f"t{word} collection", "gBox 2", "w(X)9"),
            ("856", "uhttps://example.org", f"z{word} boat", "xAsk Jo"),
            ("949", "aBought cheaply"),
        )

    path, read_log = save(tmp_path, record("Eskimo")), ReadLog()
    [unit] = read(path, read_log)
    assert others(unit) == [
        ("Statement of Responsibility", "by an Eskimo.", False),
        ("Series", "Eskimo papers ; 3", False),
        ("Part Of", "Eskimo collection", False),
        ("Link", "Eskimo boat", False),
        ("Nonpublic Note", "Ask Jo", True),
        ("MARC 949", "Bought cheaply", True),
    ]
    assert list(read_log.left_out) == ["035", "773 $w", "856 $u"]
    new = {(f.element, f.occurrence): f.text.replace("Eskimo", "Inuk") for f in unit.fields}
    assert export(path, tmp_path / "out", {0: UnitEdit(new)}).read_bytes() == record("Inuk")


@pytest.mark.parametrize(
    ("declared", "spelling", "guess"),
    [
        (b" ", b"Caf\xe9 M\xfcller", "Windows-1252"),
        (b"a", b"Caf\xe9 M\xfcller", "Windows-1252"),
        (b"a", b"Caf\xe2e M\xe8uller", "MARC-8"),
        (b" ", b"Caf\xe2e M\xe8uller", ""),
    ],
)
def test_marc_in_another_encoding_than_it_declares(tmp_path, declared, spelling, guess):
    data = marc(("245", "a" + "x" * len(spelling))).replace(b"x" * len(spelling), spelling)
    path, read_log = save(tmp_path, data[:9] + declared + data[10:]), ReadLog()
    assert texts(read(path, read_log)[0]) == [("title", "Café Müller")]
    assert [guess in message for message in read_log.messages] == [True] * bool(guess)
    out = export(path, tmp_path / "out", {0: UnitEdit({("title", 0): "Café Müller, Łódź"})})
    assert spelling in out.read_bytes()
    assert texts(read(out)[0]) == [("title", "Café Müller, Łódź")]


@pytest.mark.parametrize(
    ("spelling", "reading"),
    [
        ("&lt;p&gt;Deeds.&lt;p&gt;By {} &lt;i&gt;Oake&lt;/i&gt;", "Deeds.\n\nBy Mrs Oake"),
        ('{} &lt;a href="wives.htm"&gt;Oake&lt;/a&gt;&lt;BR /&gt;wrote', "Mrs Oake\nwrote"),
        ("{}&amp;nbsp;Oake &amp;amp; son&amp;#8217;s", "Mrs Oake & son’s"),
        ("{} Oake&#146;s mill, 1900&#150;10 &brkbar;", "Mrs Oake’s mill, 1900–10 ¦"),
        ("{}\x0bOake&#x1F;wrote&#2;", "Mrs Oake wrote"),
        ("&lt;p&gt;{} &lt;img alt='Oake'&gt;", "Mrs <img alt='Oake'>"),
        ("{} &lt;name&gt; &lt;illegible&gt; R&amp;D;", "Mrs <name> <illegible> R&D;"),
    ],
)
def test_markup_that_became_text_is_no_word_and_stays_in_an_export(tmp_path, spelling, reading):
    source = calm(f"<Description>{spelling}</Description>")
    path = save(tmp_path, source.format("Mrs"))
    assert texts(read(path)[0]) == [("scope", reading)]
    out = export(
        path, tmp_path / "out", {0: UnitEdit({("scope", 0): reading.replace("Mrs", "Ann")})}
    )
    assert out.read_text() == source.format("Ann")


def test_a_typed_tag_does_not_become_live_in_a_field_of_html(tmp_path):
    path = save(tmp_path, calm("<Description>&lt;p&gt;Deeds</Description>"))
    out = export(path, tmp_path / "out", {0: UnitEdit({("scope", 0): "Deeds <script>"})})
    assert "&lt;p&gt;Deeds &amp;lt;script&gt;" in out.read_text()
    assert texts(read(out)[0]) == [("scope", "Deeds <script>")]


def test_neighbouring_names_are_separate_words(tmp_path):
    note = "<p>Mac<name>Rae</name>, <persname>Ann</persname><occupation>weaver</occupation></p>"
    [unit] = read(save(tmp_path, finding_aid(f"<odd>{note}</odd>")))
    assert texts(unit) == [("note", "MacRae, Ann weaver")]
