import pytest

from catalog_review.core.formats.records import FieldRecord, FormatError, UnitEdit

from .xml_support import export, finding_aid, read, save, texts

ENTRY = (
    '<revisiondesc><change><date normal="2026-03-09">2026-03-09</date>'
    "<item>Wording revised &amp; context added</item></change></revisiondesc>"
)


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        (
            "<p id='a'>To <persname  role='x'>Mrs Reid</persname><!-- c --> &#38; co</p>",
            "To Ann Reid & co",
            "<p id='a'>To <persname  role='x'>Ann Reid</persname><!-- c --> &#38; co</p>",
        ),
        ("<p>See <title>Emma</title></p>", "See Emma too", "<p>See <title>Emma</title> too</p>"),
        ("<p><title>Emma</title></p>", "Her Emma", "<p>Her <title>Emma</title></p>"),
        ("<p>A <emph>mere</emph> girl</p>", "A girl", "<p>A girl</p>"),
        ("<p>One. Two.</p>", "One.\n\nTwo.", "<p>One.</p><p>Two.</p>"),
        ("<p>One.</p> <p><emph>Two</emph>.</p>", "One. Two.", "<p>One. <emph>Two</emph>.</p>"),
        ("<p>One</p><p>Two <emph>b</emph></p>", "Two b c", "<p>Two <emph>b</emph> c</p>"),
        ("<p>A<lb/><lb/>B</p>", "A\n\nB\n\nC", "<p>A<lb/><lb/>B<lb/><lb/>C</p>"),
        (
            "<list><item>wife</item><item>son</item></list>",
            "Ann Reid\n\nson",
            "<list><item>Ann Reid</item><item>son</item></list>",
        ),
        (
            '<p>Old <name audience="internal">Ann</name></p><p>Kept</p>',
            "Kept",
            '<p> <name audience="internal">Ann</name></p><p>Kept</p>',
        ),
        ("<p>Old</p>", "<b> & ]]>", "<p>&lt;b&gt; &amp; ]]&gt;</p>"),
        ("<p>Old</p>", "", "<p></p>"),
    ],
)
def test_only_the_changed_words_and_the_header_differ(tmp_path, before, text, after):
    def note(content):
        return f'<scopecontent id="s"><head>Scope</head>{content}</scopecontent>'

    path = save(tmp_path, finding_aid(note(before)))
    out = export(path, tmp_path / "out", {0: UnitEdit({("scope", 0): text})})
    assert out.read_text(encoding="utf-8") == finding_aid(note(after), ENTRY)


@pytest.mark.parametrize(
    ("declared", "codec", "mark", "spelled"),
    [
        ("ISO-8859-1", "latin-1", "", "&#321;ucja"),
        ("windows-1252", "cp1252", "\r\n", "&#321;ucja"),
        ("UTF-8", "utf-8", "\ufeff", "Łucja"),
        ("UTF-16", "utf-16-be", "\ufeff", "Łucja"),
        ("Shift_JIS", "shift_jis", "", "&#321;ucja"),
    ],
)
def test_encoding_and_line_ends_survive(tmp_path, declared, codec, mark, spelled):
    def document(name, header="", more=""):
        prolog = f'{mark}<?xml version="1.0" encoding="{declared}"?>\r\n'
        body = f"\r\n  <did><unittitle>§ 1\r\n{name}</unittitle></did>{more}\r\n  <dsc><c/></dsc>"
        return finding_aid(body, header, prolog).encode(codec)

    edit = UnitEdit({("title", 0): "§ 1 Łucja"}, [FieldRecord("processing", "Revised.")])
    out = export(save(tmp_path, document("Wife")), tmp_path / "out", {0: edit})
    note = "\r\n  <processinfo><p>Revised.</p></processinfo>"
    assert out.read_bytes() == document(spelled, ENTRY, note)


def test_an_internal_note_stays_internal_when_added_or_split(tmp_path):
    body = '<odd><p>Open</p><p audience="internal">Closed</p></odd><dsc><c/></dsc>'
    edits = {
        0: UnitEdit({("note", 1): "Closed\n\nAlso closed"}),
        1: UnitEdit(additions=[FieldRecord("context_note", "Staff only", internal=True)]),
    }
    top, child = read(export(save(tmp_path, finding_aid(body)), tmp_path / "out", edits))
    assert [(f.text, f.internal) for f in top.fields + child.fields] == [
        ("Open", False),
        ("Closed\n\nAlso closed", True),
        ("Staff only", True),
    ]


def test_new_elements_take_the_namespace_prefix(tmp_path):
    path = save(tmp_path, '<e:ead xmlns:e="urn:x"><e:archdesc><e:did/></e:archdesc></e:ead>')
    edit = UnitEdit(additions=[FieldRecord("title", "A\nB")])
    out = export(path, tmp_path / "out", {0: edit})
    assert b"<e:did><e:unittitle>A<e:lb/>B</e:unittitle></e:did>" in out.read_bytes()
    assert texts(read(out)[0]) == [("title", "A\nB")]


@pytest.mark.parametrize(
    "edits",
    [{7: UnitEdit()}, {0: UnitEdit({("scope", 0): "A"})}, {0: UnitEdit({("note", 0): "\x00"})}],
)
def test_an_edit_that_cannot_be_applied_leaves_no_file(tmp_path, edits):
    with pytest.raises(FormatError):
        export(save(tmp_path, finding_aid("<odd><p>A</p></odd>")), tmp_path / "out", edits)
    assert not (tmp_path / "out").exists()


def revised_markup(tmp_path, body, texts_by_element, header=""):
    """The <archdesc> after a revision, which must read back as it was typed."""
    path = save(tmp_path, finding_aid(body, header))
    edit = UnitEdit({(element, 0): text for element, text in texts_by_element.items()})
    out = export(path, tmp_path / "out", {0: edit})
    assert set(texts_by_element.items()) <= set(texts(read(out)[0]))
    return out.read_text(encoding="utf-8").partition('"fonds">')[2].partition("</archdesc>")[0]


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Journal of Ann Oake", "<unittitle>Journal of Ann Oake </unittitle>{}"),
        ("1917 journal of Ann Oake", "<unittitle>{} journal of Ann Oake</unittitle>"),
        ("Ann Oake's journal, 1917, torn", "<unittitle>Ann Oake's journal, {}, torn</unittitle>"),
        ("Oake, Mrs. H. Journal, 1918", "<unittitle>Oake, Mrs. H. Journal, 1918 </unittitle>{}"),
    ],
)
def test_a_title_never_takes_or_changes_the_date_of_its_unit(tmp_path, text, after):
    date = '<unitdate normal="1917">1917</unitdate>'
    before = f"<did><unittitle>Oake, Mrs. H. Journal, {date}</unittitle></did>"
    assert revised_markup(tmp_path, before, {"title": text}) == f"<did>{after.format(date)}</did>"


def test_a_title_that_was_only_a_date_keeps_it_beside_its_new_words(tmp_path):
    before = "<did><unittitle><unitdate>1917</unitdate></unittitle></did>"
    after = "<did><unittitle>Diary</unittitle><unitdate>1917</unitdate></did>"
    assert revised_markup(tmp_path, before, {"title": "Diary"}) == after


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        (
            "<p>From <persname>Mrs John Oake</persname>, 1901</p>",
            "From the widow Ann Oake, 1901",
            "<p>From the widow <persname>Ann Oake</persname>, 1901</p>",
        ),
        ("<p>By <persname>Mrs Oake</persname>.</p>", "By a nurse.", "<p>By a nurse.</p>"),
        (
            "<p><persname>John Oake</persname></p>",
            "John wrote to Oake",
            "<p>John wrote to Oake</p>",
        ),
        (
            "<p><persname>Ann</persname> to <geogname>Leith</geogname></p>",
            "Leith from Ann",
            "<p><geogname>Leith</geogname> from <persname>Ann</persname></p>",
        ),
        (
            "<p>One <num>7</num> a b</p><p>Two c d e f</p>",
            "Two c d e f\n\nOne 7 a b",
            "<p>Two c d e f</p><p>One <num>7</num> a b</p>",
        ),
        (
            "<p><persname>Ann <emph>Oake </emph></persname>died</p>",
            "Ann Oake, a nurse",
            "<p><persname>Ann <emph>Oake</emph></persname>, a nurse</p>",
        ),
        ("<p>Born <date normal='1850'>1850</date></p>", "Born in Leith", "<p>Born in Leith</p>"),
        (
            "<p>See <extref href='u'>list of wives</extref>.</p>",
            "See list of women.",
            "<p>See <extref href='u'>list of women</extref>.</p>",
        ),
        (
            "<p>See <extref href='u'>the list</extref>.</p>",
            "See staff.",
            "<p>See staff<extref href='u'></extref>.</p>",
        ),
        (
            "<extref href='u'>The list</extref>",
            "The list\n\nAsk staff",
            "<p><extref href='u'>The list</extref></p><p>Ask staff</p>",
        ),
        (
            "<p><persname id='p' normal='Oake, Mrs'>Mrs Oake</persname> died</p>",
            "She died",
            "<p>She<persname id='p'></persname> died</p>",
        ),
        (
            "<chronlist><chronitem><date>1917</date><event>Wed</event></chronitem></chronlist>",
            "1917 Ann Wed",
            "<chronlist><chronitem><date>1917</date><event>Ann Wed</event></chronitem></chronlist>",
        ),
        (
            "<chronlist><chronitem><date>1917</date><event>Wed</event></chronitem></chronlist>",
            "Married in 1917",
            "<chronlist><chronitem><date></date><event>Married in 1917</event></chronitem>"
            "</chronlist>",
        ),
        (
            "<p>* wife<lb/>  * a b c<lb/>d</p>",
            "* Ann\n* new\n* a\nd y z",
            "<p>* Ann<lb/>* new<lb/>  * a<lb/>d y z</p>",
        ),
    ],
)
def test_markup_follows_its_own_words(tmp_path, before, text, after):
    found = revised_markup(
        tmp_path, f"<otherfindaid>{before}</otherfindaid>", {"finding_aids": text}
    )
    assert found == f"<otherfindaid>{after}</otherfindaid>"


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        (
            '<persname source="lcnaf" authfilenumber="n1" role="aut">Oake, Mrs</persname>',
            "Oake, Ann",
            '<persname role="aut">Oake, Ann</persname>',
        ),
        (
            '<persname source="lcnaf">Oake, Ann</persname>',
            "Oake, Ann.",
            '<persname source="lcnaf">Oake, Ann.</persname>',
        ),
        (
            '<persname normal="Oake, Mrs John, 1850-1920" source="local">Mrs John Oake</persname>',
            "Ann Oake",
            '<persname normal="Oake, Ann, 1850-1920" source="local">Ann Oake</persname>',
        ),
        (
            '<persname normal="Oake, Mrs J.">Mrs John Oake</persname>',
            "Ann Gow",
            "<persname>Ann Gow</persname>",
        ),
        (
            '<persname normal="Oake, Ann" source="lcnaf">Mrs Oake</persname>',
            "Ann Oake",
            '<persname normal="Oake, Ann" source="lcnaf">Ann Oake</persname>',
        ),
        (
            '<persname identifier="1"><part localtype="title">Mrs</part>'
            '<part localtype="surname">Oake</part></persname>',
            "Ann Oake",
            '<persname><part>Ann</part><part localtype="surname">Oake</part></persname>',
        ),
        (
            '<persname source="a">Mrs Oake</persname> <corpname source="b">Gow Ltd</corpname>',
            "Ann Oake Gow Ltd",
            '<persname>Ann Oake</persname> <corpname source="b">Gow Ltd</corpname>',
        ),
        (
            '<persname role="a">Ann Oake</persname> <corpname>Gow Ltd</corpname>',
            "Ann Oake and her staff at Gow Ltd",
            "<name>Ann Oake and her staff at</name> <corpname>Gow Ltd</corpname>",
        ),
    ],
)
def test_a_reworded_name_claims_only_what_is_still_true(tmp_path, before, text, after):
    creator = "<did><origination>{}</origination></did>".format
    assert revised_markup(tmp_path, creator(before), {"creator": text}) == creator(after)


def test_a_reworded_subject_is_no_longer_said_to_be_lcsh(tmp_path):
    before = '<controlaccess><subject source="lcsh" encodinganalog="650">Aliens</subject>'
    found = revised_markup(tmp_path, before + "</controlaccess>", {"subject": "Noncitizens"})
    assert '<subject encodinganalog="650">Noncitizens</subject>' in found


RETITLED = (
    "<ead><eadheader><filedesc><titlestmt><titleproper>Guide to the {0} Papers <num>MS 1</num>"
    "</titleproper></titlestmt></filedesc>{1}</eadheader><frontmatter><titlepage><titleproper>"
    "{0} papers, <date>1900</date></titleproper></titlepage></frontmatter><archdesc><did>"
    "<unittitle{2}>{3} papers, <unitdate>1900</unitdate></unittitle></did>"
    "<prefercite><head>Cite as</head><p>[Item], <emph>{0} Papers</emph>, Leith</p></prefercite>"
    "<dsc><c><prefercite><p>Box 1, {0} papers. Not the Old Mrs Oake papers</p></prefercite></c>"
    "</dsc></archdesc></ead>"
)


@pytest.mark.parametrize(
    ("audience", "in_copies"), [("", "Ann Oake"), (' audience="internal"', "Mrs Oake")]
)
def test_copies_of_a_public_title_are_brought_along(tmp_path, audience, in_copies):
    path = save(tmp_path, RETITLED.format("Mrs Oake", "", audience, "Mrs Oake"))
    out = export(path, tmp_path / "out", {0: UnitEdit({("title", 0): "Ann Oake papers, 1900"})})
    assert out.read_text() == RETITLED.format(in_copies, ENTRY, audience, "Ann Oake")


def test_the_title_of_a_link_to_the_unit_follows_its_title(tmp_path):
    body = "<did><unittitle>{0}</unittitle><dao href='1.jpg' title=\"{0}\"/></did>".format
    assert revised_markup(tmp_path, body("A wife"), {"title": "Ann"}) == body("Ann")
