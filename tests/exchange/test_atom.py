"""Updates for AtoM, applied to a stand-in that holds the records of AtoM's own exports."""

import csv
import io
from copy import deepcopy

import pytest
from django.urls import reverse

from catalog_review.catalog.models import Field, Restriction, Source
from catalog_review.core.formats.records import ATOM_ARCHIVISTS_NOTES
from catalog_review.transfer.exchange.exporting import atom
from catalog_review.transfer.exchange.exporting.atom import records as why
from catalog_review.transfer.exchange.exporting.changes import changes_by_unit, unsent_fields
from catalog_review.transfer.exchange.publicity import set_markings
from tests.exchange.atom_site import AtomSite
from tests.exchange.helpers import C, changed, ead, exported, load, rewrite
from tests.factories import add_field, field_with, run_jobs, unit_titled

pytestmark = pytest.mark.django_db

FONDS, SERIES, PHOTOGRAPH, DIARY, FRENCH = "450", "453", "454", "455", "456"


@pytest.fixture
def case(shared):
    return lambda name: (shared / "cases/atom" / name).read_text(encoding="utf-8")


@pytest.fixture
def site(case):
    return AtomSite(case("export.csv"))


def send(site, answer=None):
    source = Source.objects.get()
    update = atom.update_for(source, answer)
    total = sum(len(changes) for _, changes in changes_by_unit(source))
    assert update.applied + len(update.by_hand) == total
    for command in update.commands:
        site.run(command, update.csv())
    return update


def reasons(update):
    return [reason for _, _, reason in update.by_hand]


def reword_chairmen(archivist, element="scope"):
    for field in Field.objects.filter(element=element, current__text__contains="chairman"):
        rewrite(field, field.current.text.replace("chairman", "chair"), archivist)


def without_processing_notes(records):
    records = deepcopy(records)
    for record in records.values():
        notes = record["notes"]["archivistNote"]
        notes[:] = [note for note in notes if "Description revised" not in str(note)]
    return records


def with_chairs(records, *keys):
    records = deepcopy(records)
    for key in keys:
        texts = records[key]["texts"][records[key]["source"]]
        texts["scopeAndContent"] = texts["scopeAndContent"].replace("chairman", "chair")
    return records


def test_an_update_from_csv_changes_the_revised_words_and_nothing_else(case, site, archivist):
    load(case("export.csv"), "export.csv")
    reword_chairmen(archivist)
    site.records[SERIES]["texts"]["en"]["title"] = "Retitled by a colleague"
    expected = with_chairs(site.records, SERIES, PHOTOGRAPH, DIARY, FRENCH)

    assert send(site).applied == 4

    assert without_processing_notes(site.records) == expected
    assert "  * nested\n\nLine one  \n" in site.text(SERIES, "scopeAndContent")
    assert [record["public"] for record in site.records.values()] == [True] * 3 + [False] * 2
    assert site.index == site.records and not site.skipped


def test_what_atom_took_up_is_no_longer_to_send(case, site, archivist):
    load(case("export.csv"), "export.csv")
    reword_chairmen(archivist)
    reword_chairmen(archivist, "biography")
    rewrite("Photograph", "Portrait", archivist)
    add_field(unit_titled("Diary"), "content_warning", "A | B", author=archivist, reason="Why")
    assert reasons(send(site)) == [why.SHARED]
    assert set(changed(load(site.export(), "export.csv"))) <= {"updated"}
    assert [field.element for field in unsent_fields()] == ["biography"]


@pytest.mark.parametrize("french_first", [False, True])
def test_notes_go_on_the_row_of_the_records_own_culture(case, archivist, tmp_path, french_first):
    rows = list(csv.reader(io.StringIO(case("export.csv"), newline="")))
    rows[3][rows[0].index("archivistNote")] = "Note en français"
    if french_first:
        rows[2], rows[3] = rows[3], rows[2]
    content = io.StringIO()
    csv.writer(content).writerows(rows)
    site = AtomSite(content.getvalue())
    [note] = deepcopy(site.records[SERIES]["notes"]["archivistNote"])
    load(content.getvalue(), "export.csv")
    translated = "Letters of a spinster" if french_first else "Lettres d'une vieille fille"
    unit = field_with(translated).unit
    rewrite(translated, "Ann Reid", archivist)
    add_field(unit, "context_note", "Of its time", author=archivist, reason="Why")

    send(site)

    own, other = ("fr", "en") if french_first else ("en", "fr")
    for result in site, AtomSite(exported(tmp_path)["export.csv"].decode()):
        notes = result.records[SERIES]["notes"]
        assert notes["archivistNote"][0] == note and list(notes["archivistNote"][1]) == [own]
        assert notes["generalNote"] == [{own: "Context note: Of its time"}]
        assert result.text(SERIES, "title", other) == "Ann Reid"
        assert result.records[SERIES]["public"]


def test_the_file_itself_keeps_its_markdown(case, site, archivist, tmp_path):
    load(case("export.csv"), "export.csv")
    reword_chairmen(archivist)
    rewrite("Diary", "Diary | 1", archivist)
    revised = AtomSite(exported(tmp_path)["export.csv"].decode())
    expected = with_chairs(site.records, SERIES, PHOTOGRAPH, DIARY, FRENCH)
    expected[DIARY]["texts"]["en"]["title"] = "Diary ¦ 1"
    assert without_processing_notes(revised.records) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Recto | verso", why.PIPE),
        ('Marked \\"1\\"', why.BACKSLASH),
        ("é" * 30_000, why.TOO_LONG),
    ],
    ids=["pipe", "backslash", "long"],
)
def test_text_that_atom_would_mangle_is_left_for_a_person(case, site, archivist, text, reason):
    load(case("export.csv"), "export.csv")
    rewrite("A chairman at his desk.", text, archivist)
    update = send(site)
    assert (reasons(update), update.rows) == ([reason], [])


def test_a_note_that_atom_would_append_or_publish_is_left_for_a_person(case, site, archivist):
    load(case("export.csv"), "export.csv")
    set_markings(Source.objects.all(), {ATOM_ARCHIVISTS_NOTES}, True, archivist)
    run_jobs()
    rewrite("Catalogued by A. Smith", "Catalogued by Ann Smith", archivist)
    unit = unit_titled("Photograph")
    add_field(unit, "context_note", "Ours", author=archivist, reason="Why", internal=True)
    assert reasons(send(site)) == [why.APPENDED, why.STAFF_ONLY]


def test_ids_that_may_not_be_atoms_own_are_used_only_on_a_persons_word(archivist, client_as):
    load("legacyId,title,publicationStatus\n450,A wife,Published\n451,His wife,\n", "list.csv")
    rewrite("A wife", "Ann", archivist)
    rewrite("His wife", "Mary", archivist)
    source = Source.objects.get()
    assert reasons(atom.update_for(source)) == [why.NO_ID, why.NO_ID]
    assert reasons(atom.update_for(source, True)) == [why.NO_STATUS]
    address = reverse("exchange:atom_csv", args=[source.pk])
    assert b"450,,Published,Ann," in client_as(archivist).get(address, {"answer": "yes"}).getvalue()


def test_an_update_from_ead_keeps_codes_statuses_and_markdown(case, site, archivist):
    load(case("reid.xml"), "reid.xml")
    reword_chairmen(archivist)
    expected = with_chairs(site.records, SERIES, PHOTOGRAPH, DIARY)

    update = send(site, answer=True)

    assert (update.applied, update.question.yes, update.question.no) == (3, "1", "F1-S1-1")
    assert without_processing_notes(site.records) == expected
    assert site.index == site.records and not site.skipped
    # The series has an archivist's note, of which a new one might be taken for the translation.
    assert update.without_note == 1 and len(site.records[SERIES]["notes"]["archivistNote"]) == 1


def test_identifiers_that_ead_does_not_show_are_never_guessed(case, site, archivist):
    for key, code in (SERIES, "F1-S1"), (PHOTOGRAPH, "F1-S1-1"), (DIARY, "F1-S1-2"):
        site.records[key]["identifier"] = site.index[key]["identifier"] = code
    load(case("reid.xml"), "reid.xml")
    reword_chairmen(archivist)
    rewrite("Papers of Mrs John Reid, a spinster's aunt.", "Papers of Ann Reid.", archivist)
    expected = with_chairs(site.records, SERIES, PHOTOGRAPH, DIARY)
    expected[FONDS]["texts"]["en"]["scopeAndContent"] = "Papers of Ann Reid."

    assert reasons(send(deepcopy(site))) == [why.UNSURE_IDENTIFIER] * 3
    assert send(site, answer=False).applied == 4
    assert without_processing_notes(site.records) == expected


def test_codes_that_are_plainly_not_joined_need_no_question(case, site, archivist):
    load(case("reid.xml").replace(">F1-S1-", ">").replace(">F1-", ">"), "reid.xml")
    reword_chairmen(archivist)
    expected = with_chairs(site.records, SERIES, PHOTOGRAPH, DIARY)
    assert send(site).question is None
    assert without_processing_notes(site.records) == expected


def test_a_namesake_in_another_fonds_is_never_changed(case, site, archivist):
    site.records[FRENCH]["repository"] = "Town Archives"
    site.records["999"] = deepcopy(site.records[PHOTOGRAPH]) | {"parentId": FRENCH}
    site.index = deepcopy(site.records)
    load(case("reid.xml"), "reid.xml")
    rewrite("A chairman at his desk.", "A chair at work.", archivist)
    send(site, answer=True)
    assert site.text("999", "scopeAndContent") == "A chairman at his desk."


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (">Diary<", ">Photograph<", why.REPEATED_TITLE),
        ("publicationStatus", "other", why.NO_STATUS),
        (">F1-S1-1<", "><", why.NO_MATCH),
        (">F1</eadid>", ">1</eadid>", why.NOT_A_FONDS),
        ('"eng"', '"fre"', why.NO_CULTURE),
        ("his desk", "<emph>his</emph> desk", why.NO_COLUMN),
    ],
)
def test_what_ead_cannot_match_is_left_for_a_person(case, site, archivist, old, new, reason):
    load(case("reid.xml").replace(old, new), "reid.xml")
    rewrite("A chairman at his desk.", "A chair at work.", archivist)
    update = send(site, answer=True)
    assert (reasons(update), update.rows) == ([reason], [])


def test_a_restricted_title_is_not_used_to_find_its_record(case, site, archivist, manager):
    load(case("reid.xml"), "reid.xml")
    earlier = field_with("Photograph").current
    rewrite("Photograph", "Portrait", archivist)
    rewrite("A chairman at his desk.", "A chair at work.", archivist)
    Restriction.objects.create(revision=earlier, manager=manager)
    update = send(site, answer=True)
    assert (reasons(update), update.rows, update.question) == ([why.RESTRICTED_TITLE] * 2, [], None)


def test_a_french_record_exported_as_english_gets_no_translation(case, site, archivist):
    load(case("tremblay.xml"), "tremblay.xml")
    reword_chairmen(archivist)
    assert reasons(send(site, answer=True)) == [why.NO_MATCH]


def test_ead_from_elsewhere_gives_no_update(archivist):
    load(ead(C("Plans", scope="By his wife", code="1")))
    rewrite("By his wife", "By Mary", archivist)
    assert reasons(atom.update_for(Source.objects.get())) == [why.NO_STATUS]


def test_the_page_accounts_for_every_change(case, archivist, client_as):
    load(case("reid.xml"), "reid.xml")
    rewrite("Papers of Mrs John Reid, a spinster's aunt.", "Papers of Ann Reid.", archivist)
    rewrite("Reid family fonds", "Reid papers", archivist)
    reword_chairmen(archivist)
    page = client_as(archivist).get(reverse("exchange:atom", args=[Source.objects.get().pk])).text
    assert "AtoM can apply 1 change from a CSV file. 4 more must be made by hand." in page
    assert "--limit=reid-family-fonds --skip-unmatched --index FILE" in page
    assert "What is in its Identifier box?" in page and "finds the record by its title" in page
