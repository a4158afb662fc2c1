import pytest

from catalog_review.formats.records import FieldRecord, FormatError, UnitEdit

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
