"""Changes go out in each format, and come back without conflicts or duplicates."""

import csv
import io

import pytest

from catalog_review.catalog.models import Source
from catalog_review.transfer.exchange.exporting.atom import update_for
from catalog_review.transfer.exchange.exporting.changes import unsent_fields
from catalog_review.transfer.exchange.exporting.sheets import change_log
from tests.exchange.helpers import changed, ead, exported

from .support import ENSLAVED, access_points, act, listed, load, standing, subject, undo

pytestmark = pytest.mark.one_database

EAD = ead(
    more=access_points(
        subject("Slaves", 'source="fast" authfilenumber="fst1" altrender="find=Slaves"'),
        subject("Slaves--Ohio"),
        access_points("<head>Forms</head><genreform>Deeds</genreform>"),
    )
)
EAD3 = EAD.replace("eadheader", "control").replace("authfilenumber", "identifier")
for old in "Slaves", "Slaves--Ohio", "Deeds":
    EAD3 = EAD3.replace(f">{old}<", f"><part>{old.replace('--', '</part><part>')}</part><")


def marc(tag, indicators, **subfields):
    parts = (f'<subfield code="{code[-1]}">{text}</subfield>' for code, text in subfields.items())
    first, second = indicators
    return f'<datafield tag="{tag}" ind1="{first}" ind2="{second}">{"".join(parts)}</datafield>'


MARC = (
    '<record><leader>00000npcaa2200000 a 4500</leader><controlfield tag="001">1</controlfield>'
    + marc("245", "00", a="Oake papers")
    + marc("650", " 7", a="Slaves", _2="fast", _0="fst1")
    + marc("650", " 0", a="Slaves", z="Ohio")
    + marc("655", " 7", a="Deeds", _2="aat")
    + "</record>"
)
CALM = (
    "<DScribeDatabase><DScribeRecord><RefNo>OAK</RefNo><Title>Oake papers</Title>"
    "<Subject>Slaves</Subject><Term>Slaves--Ohio</Term><Keyword>Deeds</Keyword>"
    "</DScribeRecord></DScribeDatabase>"
)
DUBLIN_CORE = (
    '<dc xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Oake papers</dc:title>'
    "<dc:identifier>OAK</dc:identifier><dc:subject>Slaves; Slaves--Ohio</dc:subject>"
    "<dc:subject>Deeds</dc:subject></dc>"
)
ATOM = (
    "legacyId,parentId,slug,title,levelOfDescription,subjectAccessPoints,subjectAccessPointScopes,"
    "publicationStatus,culture\n7,,oake,Oake papers,Fonds,Slaves|Deeds|Slaves--Ohio,a|b|c,"
    "Published,en\n"
)
_SUBJECT = "subject_{0}_record_id,subject_{0}_term,subject_{0}_type,subject_{0}_source"
ASPACE = (
    "ArchivesSpace field code,ead,ref_id,title,hierarchy,level,publish,"
    + ",".join(map(_SUBJECT.format, "123"))
    + "\n,oake,r1,Oake papers,1,File,1,4,Deeds,Genre / Form,aat,5,Slaves,Topical,fast,"
    "6,Slaves--Ohio,Topical,lcsh\n"
)
BOX_LIST = "Ref,Title,Subjects\nOAK,Oake papers,Slaves; Deeds; Slaves--Ohio\n"
WRITTEN = {
    EAD: f'<controlaccess><subject source="lcsh" authfilenumber="{ENSLAVED}">Enslaved persons'
    '</subject><subject source="lcsh">Enslaved persons--Ohio</subject></controlaccess>'
    '<controlaccess><persname source="lcnaf" authfilenumber="n1">Gow, Ann, 1801-1870</persname>',
    EAD3: f'<subject source="lcsh" identifier="{ENSLAVED}"><part>Enslaved persons</part></subject>'
    '<subject source="lcsh"><part>Enslaved persons</part><part>Ohio</part></subject>'
    '</controlaccess><controlaccess><persname source="lcnaf" identifier="n1"><part>Gow, Ann,',
    MARC: marc("650", " 0", a="Enslaved persons", _0=ENSLAVED)
    + marc("650", " 0", a="Enslaved persons", z="Ohio")
    + marc("600", "10", a="Gow, Ann,", d="1801-1870", _0="n1"),
    CALM: "<Subject>Enslaved persons</Subject><Term>Enslaved persons--Ohio</Term><PersonName>Gow,",
    DUBLIN_CORE: "persons; Enslaved persons--Ohio</dc:subject><dc:subject>Gow, Ann, 1801-1870<",
    ATOM: '"Enslaved persons|Enslaved persons--Ohio","a|c",Published,en,"Gow, Ann, 1801-1870"',
    ASPACE: '1,,Enslaved persons,Topical,lcsh,,Enslaved persons--Ohio,Topical,lcsh,,,,,"Gow, Ann, '
    '1801-1870",subject',
    BOX_LIST: '"Enslaved persons; Enslaved persons--Ohio; Gow, Ann, 1801-1870"',
}
NAMES = "ead ead3 marc calm dc atom aspace box-list".split()


def work(client):
    name = {"new": "Gow, Ann, 1801-1870", "type": "person", "source": "lcnaf", "uri": "n1"}
    return [
        act(client, "change", "Slaves", new="Enslaved persons"),
        act(client, "remove", "Deeds"),
        act(client, "add", "Enslaved persons", **name),
    ]


def texts():
    return [text for text, *_ in standing()]


@pytest.mark.parametrize("content", WRITTEN, ids=NAMES)
def test_changes_go_out_and_come_back(client, tmp_path, content):
    name = "oake.xml" if content.startswith("<") else "oake.csv"
    load(content, name)
    work(client)
    ours, out = texts(), exported(tmp_path)[name]
    assert WRITTEN[content] in out.decode()

    # The catalogue has not taken them up yet.
    assert changed(load(content + "\n", name)) == {} and texts() == ours
    assert exported(tmp_path)[name].strip() == out.strip()

    assert changed(load(out + b"\n", name)).keys() <= {"updated"}
    assert texts() == ours and not unsent_fields()
    assert [uses for uses, _ in listed().values()] == [1, 1, 1]


def test_an_undo_after_the_catalogue_has_followed_sends_the_old_headings_back(client, tmp_path):
    load(EAD)
    before, actions = standing(), work(client)[:2]
    load(exported(tmp_path)["oake.xml"])
    for action in actions:
        undo(client, action)

    out = exported(tmp_path)["oake.xml"]
    assert b'<subject source="fast" authfilenumber="fst1">Slaves</subject>' in out
    assert "conflicts" not in changed(load(out)) and not unsent_fields()
    assert set(before) < set(standing()) and len(standing()) == len(before) + 1


def test_an_older_file_does_not_bring_a_removed_heading_back(client, tmp_path):
    load(EAD)
    act(client, "remove", "Deeds")
    out = exported(tmp_path)["oake.xml"]
    assert b"Access Point removed" in out and b"Forms" not in out
    load(out)
    assert "conflicts" not in changed(load(EAD + "\n"))
    assert "Deeds" not in texts() and b"<genreform" not in exported(tmp_path)["oake.xml"]


def test_a_creator_is_changed_with_its_authority_but_not_removed(client, tmp_path):
    name = '<origination><persname source="x" authfilenumber="1">Gow, Mrs</persname></origination>'
    load(ead().replace("</did>", f"{name}</did>"))
    act(client, "change", "Gow, Mrs", new="Gow, Ann", uri="http://viaf.org/viaf/2")
    assert (
        b'<persname source="viaf" authfilenumber="http://viaf.org/viaf/2">Gow, Ann</persname>'
        in exported(tmp_path)["oake.xml"]
    )
    with pytest.raises(AssertionError, match="changed, but not removed"):
        act(client, "remove", "Gow, Ann")


def test_atom_is_sent_new_headings_and_the_log_has_everything(client):
    load(ATOM, "oake.csv")
    work(client)
    update = update_for(Source.objects.get())
    [row] = csv.DictReader(io.StringIO(update.csv().decode()))
    assert row["nameAccessPoints"] == "Gow, Ann, 1801-1870" and "subjectAccessPoints" not in row
    assert {(row[-1], row[-3]) for row in update.by_hand_sheet().rows} == {
        ("Slaves", "Enslaved persons"),
        ("Slaves--Ohio", "Enslaved persons--Ohio"),
        ("Deeds", "[removed]"),
    }
    log = {row[6]: (row[7], *row[-4:]) for row in change_log().rows}
    assert log["Slaves"] == ("Enslaved persons", "public", "to send", "lcsh", ENSLAVED)
    assert log["Deeds"] == ("[removed]", "public", "to send", "", "")
