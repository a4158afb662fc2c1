"""An export changes what was revised wherever it safely can, and says where it could not."""

import io
import random
import zipfile

import pymarc
import pytest
from django.core.management import call_command
from django.template.loader import render_to_string
from django.urls import reverse
from openpyxl import Workbook, load_workbook
from openpyxl.comments import Comment

from catalog_review.catalog.models import Field, Restriction, Source, Unit
from catalog_review.transfer.exchange.exporting.changes import unsent_fields
from catalog_review.transfer.exchange.exporting.sources import export_preview, export_source
from catalog_review.transfer.exchange.models import ExportPolicy
from tests.exchange.helpers import C, changed, ead, load, rewrite
from tests.factories import add_field, field_with, unit_titled
from tests.formats.test_marc import record
from tests.formats.test_round_trip import reorder, rewrite_around
from tests.tables.test_writing import as_excel_saves, package_text

pytestmark = pytest.mark.django_db


@pytest.fixture
def export(tmp_path):
    def content_and_messages():
        result = export_source(Source.objects.get(), tmp_path, set())
        return result.path.read_bytes(), result.messages

    return content_and_messages


@pytest.fixture
def withhold(archivist, manager):
    def revise_and_restrict(old, new):
        earlier = field_with(old).current
        rewrite(old, new, archivist)
        Restriction.objects.create(revision=earlier, manager=manager)

    return revise_and_restrict


def places(messages):
    return [message.partition("still in the file: ")[2] for message in messages]


def assert_comes_back_whole(content, name):
    def catalogue():
        units = Unit.objects.order_by("pk").values_list(
            "pk", "dates", "reference_code", "withdrawn"
        )
        return list(units), Field.objects.count()

    before = catalogue()
    assert set(changed(load(content, name))) <= {"updated"}
    assert catalogue() == before and not unsent_fields().exists()


def test_a_journal_keeps_its_date_and_its_unit(shared, archivist, export):
    load((shared / "catalogues/ead2002/clements-tailyour.xml").read_bytes(), "t.xml")
    new = "First World War journal of Kathleen Tailyour"
    rewrite("Tailyour, Mrs. H. WWI Journal, 1917", new, archivist)
    chance = random.Random(3)
    titles = Field.objects.filter(element="title", unit__parent__isnull=False).order_by("pk")
    for field in chance.sample(list(titles.exclude(current__text=new)), 120):
        text = chance.choice([reorder, rewrite_around])(field.current.text, chance)
        if text != field.current.text:
            rewrite(field, text, archivist)
    content, _ = export()
    assert b"Kathleen Tailyour</unitdate>" not in content
    assert_comes_back_whole(content, "t.xml")
    assert unit_titled(new).dates == "1917"


def test_a_copy_that_was_brought_along_is_no_change_on_its_return(shared, archivist, export):
    load((shared / "cases/reading/ead-titleproper-stale.xml").read_bytes(), "h.xml")
    rewrite("Mrs John Harkaway papers", "Edith Harkaway papers", archivist)
    content, messages = export()
    assert b"<titleproper>Edith Harkaway papers<" in content
    assert b"Mrs John" not in content and not messages
    assert_comes_back_whole(content, "h.xml")


def test_a_restricted_name_is_nowhere_or_listed(
    shared, withhold, export, archivist, client_as, tmp_path
):
    load((shared / "cases/private/restricted.xml").read_bytes(), "lee.xml")
    withhold("Papers of Eaddead Lee", "Papers of Sam Lee")
    withhold("Eaddead Lee", "Sam Lee")
    content, messages = export()
    assert content.count(b"Eaddead") == 1 and b'normal="Lee, Sam"' in content
    assert messages == [
        "Restricted wording from the Title of “MS 8” is still in the file: "
        "line 1 (<scopecontent>, MS 8)."
    ]

    source, client, said = Source.objects.get(), client_as(archivist), io.StringIO()
    assert export_preview(source) == messages
    client.get(reverse("exchange:download", args=[source.pk])).getvalue()
    everything = client.get(reverse("exchange:download_all")).getvalue()
    call_command(
        "export_catalog", "--out", str(tmp_path / "all"), stderr=said, stdout=io.StringIO()
    )
    for text in (
        client.get(reverse("exchange:index")).text,
        zipfile.ZipFile(io.BytesIO(everything)).read("Read me first.txt").decode(),
        said.getvalue(),
        render_to_string("exchange/_export_preview.html", {"export_preview": messages}),
    ):
        assert "Restricted wording from the Title" in text and "Eaddead" not in text

    assert_comes_back_whole(content, "lee.xml")
    assert export() == (content, messages)
    withhold("Letters to Miss Eaddead Lee and her friends.", "Letters to Sam Lee and friends.")
    content, messages = export()
    assert b"Eaddead" not in content and not messages


def test_a_place_is_never_named_with_restricted_words(withhold, export):
    load(ead(C("Diary of Quenna Oake"), C("Quenna's plans")).replace("<c ", "\n<c "))
    withhold("Diary of Quenna Oake", "Diary of Sam Oake")
    assert places(export()[1]) == ["line 3 (<unittitle>)."]


def test_wording_is_found_in_any_part_of_an_xml_file(archivist, export):
    more = (
        "\n<!-- was Mrs John Oake -->\n<odd><p>To Mrs <emph>John</emph>\nOake</p></odd>"
        '\n<dao href="mrs_john_oake.jpg"/>\n<controlaccess><persname><part>Oake</part>'
        "<part>Mrs. John</part></persname></controlaccess>\n<odd><p>Letters of John Oake</p></odd>"
    )
    ExportPolicy(keep_earlier_wording=True).save()
    load(ead(C("Diary of Mrs John Oake"), C("Plans", code="2", more=more)))
    rewrite("Diary of Mrs John Oake", "Diary of Ann Oake", archivist)
    assert places(export()[1]) == [
        "line 2 (a comment).",
        "line 3 (<odd>, 2).",
        "line 5 (href of <dao>, 2).",
        "line 6 (<persname>, 2).",
    ]


def test_wording_is_found_in_a_csv_file(shared, archivist, export):
    load((shared / "cases/atom/export.csv").read_bytes(), "atom.csv")
    rewrite("Letters of a spinster", "Letters of Ann Reid", archivist)
    assert places(export()[1]) == ["line 3, column 58 (slug).", "line 10, column 58 (slug)."]


@pytest.mark.parametrize("as_xml", [False, True])
def test_wording_is_found_in_marc(archivist, export, as_xml):
    made = record("1001 $aOake,$cMrs. John", "24510$aDiary /$cby Mrs. John Oake")
    load(pymarc.record_to_xml(made) if as_xml else made.as_marc(), "marc")
    rewrite("Oake, Mrs. John", "Oake, Ann", archivist)
    assert places(export()[1]) == [f"{'line' if as_xml else 'record'} 1 (field 245)."]


def test_a_restricted_title_leaves_a_workbook_saved_by_excel(shared, withhold, export):
    content = as_excel_saves((shared / "cases/private/restricted.xlsx").read_bytes())
    load(content, "orde.xlsx")
    withhold("Diary of Miss Xlsdead Orde", "Diary of Sam Orde")
    content, messages = export()
    assert "Xlsdead" not in package_text(content) and not messages
    assert load_workbook(io.BytesIO(content)).active["B3"].value == "Minutes"
    assert_comes_back_whole(content, "orde.xlsx")


def test_wording_is_found_in_any_part_of_a_workbook(withhold, export):
    old, book, saved = "Diary of Quenna Oake", Workbook(), io.BytesIO()
    for row in ["Ref", "Title", "Shelf"], ["1", old], ["2", "Plans", '="Quenna"']:
        book.active.append(row)
    book.active["A2"].comment = Comment("Ask Quenna", "A fictional archivist")
    book.active.oddHeader.center.text = "Quenna"
    book.create_sheet("Quenna")["C7"] = old
    book.properties.title = old
    book.save(saved)
    with zipfile.ZipFile(saved, "a") as archive:
        archive.writestr("docProps/thumbnail.jpeg", b"")
    load(as_excel_saves(saved.getvalue()), "oake.xlsx")
    withhold(old, "Diary of Sam Oake")
    content, messages = export()
    assert load_workbook(io.BytesIO(content))["Quenna"]["C7"].value == old
    assert "a preview picture, which could not be searched" in messages.pop()
    assert sorted(place.partition(" (")[0].rstrip(".") for place in places(messages)) == [
        "a comment on a cell",
        "sheet 1",
        "sheet 1, cell C3",
        "sheet 2, cell C7",
        "the document's properties",
        "the name of a sheet or range",
    ]
    assert "Quenna" not in " ".join(messages)


DUBLIN_CORE = (
    "<OAI-PMH><GetRecord><record><header><identifier>oai:x:1</identifier></header><metadata>"
    "<dc><title>Plans</title></dc></metadata></record></GetRecord></OAI-PMH>"
)


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "Ref,Title\n,Plans\n"), ("a.xml", DUBLIN_CORE)]
)
def test_a_staff_note_that_is_left_out_is_reported_and_leaves_no_trace(
    archivist, export, name, content
):
    load(content, name)
    unit = unit_titled("Plans")
    add_field(unit, "context_note", "Ours", author=archivist, reason="Why", internal=True)
    assert export() == (
        content.encode(),
        [
            "The Context Note of “Plans” is left out: it is for staff only, and this format "
            "would publish it."
        ],
    )


def test_a_public_note_with_no_published_cell_is_reported(archivist, export):
    header = "ArchivesSpace field code,title,publish,n_odd,p_odd,n_processinfo,p_processinfo\n"
    load(header + ",Plans,1,Secret,0,Also secret,0\n", "bulk.csv")
    add_field(unit_titled("Plans"), "content_warning", "Slurs", author=archivist, reason="Why")
    rewrite("Plans", "Plans of a mill", archivist)
    content, messages = export()
    assert content.decode() == header + ",Plans of a mill,1,Secret,0,Also secret,0\n"
    assert [message.partition(" of ")[0] for message in messages] == [
        "The Content Warning",
        "The processing note",
    ]
