"""What is public, from the file to the page."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import load_workbook

from catalog_review.catalog.models import Field, Fonds, Revision, Source, Unit
from catalog_review.catalog.privacy import lift_restriction, restrict
from catalog_review.catalog.visibility import visible_fields, visible_units
from catalog_review.core.formats.ead.reader import MAY_HOLD_UNPUBLISHED
from catalog_review.core.formats.records import ATOM_ARCHIVISTS_NOTES
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import add_note
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.proposals import propose
from catalog_review.operations.api.tokens import issue_token
from catalog_review.transfer.exchange.importing.answers import undo_import
from catalog_review.transfer.exchange.models import Conflict, ExportPolicy, Import, Upload
from tests.exchange.helpers import C, ead, exported, load, rewrite
from tests.factories import field_with, run_jobs
from tests.whole_product.crawling import crawl

pytestmark = pytest.mark.django_db


@pytest.fixture
def case(shared):
    def import_case(path, name=None):
        report = load((shared / "cases" / path).read_bytes(), name or path.rpartition("/")[2])
        run_jobs()
        return report

    return import_case


@pytest.fixture
def readable_by(client_as):
    """All that a person can reach by links, by guessing addresses and through the API."""

    def everything(user, downloads=True):
        client = client_as(user)
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user, 'A test')}"
        guesses = ["/api/v1/units", "/api/v1/fonds", "/api/v1/flags?status=all"]
        guesses += [f"/units/{unit.pk}/?on=2999-01-01" for unit in Unit.objects.all()]
        for pk in Field.objects.values_list("pk", flat=True):
            guesses += [reverse(name, args=[pk]) for name in ("review:field", "review:history")]
            guesses.append(f"/api/v1/fields/{pk}/history")
        starts = ["/", "/review/?status=all", "/exchange/flags/?status=all"]
        pages = crawl(client, starts, visits=1, by_parameters=False)
        texts = [page.text for page in pages if downloads or "download" not in page.view]
        return " ".join([*texts, *(client.get(address).text for address in guesses)])

    return everything


def codes_for(user):
    return sorted(visible_units(user).values_list("reference_code", flat=True))


def texts_for(user):
    return sorted(visible_fields(user).values_list("current__text", flat=True))


def say(client, name, pk, **answer):
    response = client.post(reverse(f"exchange:{name}_publicity", args=[pk]), answer, follow=True)
    run_jobs()
    return response.text


@pytest.mark.parametrize(
    ("path", "public"),
    [
        ("private/publish-values.csv", []),
        ("private/private-values.csv", []),
        ("private/restricted-yes.csv", ["A/1"]),
        ("private/merged-publish.xlsx", ["A/1"]),
        ("private/calm-suppressed.xml", []),
        ("atom/tremblay.xml", []),
        ("atom/reid.xml", ["F1", "F1-S1", "F1-S1-1"]),
        ("atom/export.csv", ["1", "F1", "S1"]),
    ],
)
def test_only_a_known_public_answer_is_public(case, volunteer, path, public):
    assert case(path)["files"][0]["hidden"]
    assert codes_for(volunteer) == public


@pytest.mark.parametrize(
    ("heading", "public", "hidden"),
    [
        (
            "Publish?",
            ["Yes", "yes.", "TRUE", "✓", "Published"],
            ["", "x", "?", "Yes, in 2040", "."],
        ),
        ("OK to publish", ["Y"], ["N", "Ask the donor"]),
        ("Status", ["Catalogued", "PUBLIÉ", "Open"], ["", "Pending", "Szkic", "Not catalogued"]),
        ("Confidential", ["", "No", "no.", "FALSE"], ["✓", "✗", "x", "?", ".", "No - ask first"]),
        ("Closed until", [""], ["2040"]),
        ("Do not publish", ["", "No"], ["x"]),
        ("Date closed", ["1950"], []),
    ],
)
def test_answers_by_column(volunteer, heading, public, hidden):
    rows = [f'{n},Fictional file,"{answer}"' for n, answer in enumerate([*public, *hidden])]
    load("\n".join([f"Ref,Title,{heading}", *rows]), "list.csv")
    assert codes_for(volunteer) == [str(n) for n in range(len(public))]


def test_a_merged_date_reaches_all_its_rows(case):
    case("private/merged-publish.xlsx")
    assert [unit.dates for unit in Unit.objects.order_by("pk")] == ["1950", "1951", "1951", "1951"]


def test_notes_headed_as_not_public_are_internal(case, volunteer, archivist):
    case("private/note-heads.csv")
    assert (texts_for(volunteer), texts_for(archivist)) == (["T"], [*"Tabcdef"])


def test_archivesspace_s_sheet_publishes_only_on_its_own_three_words(volunteer):
    header = "ArchivesSpace field code,unit_id,title,hierarchy,publish,n_odd,p_odd\n"
    load(header + ",A,Deeds,1,t,Shown,1\n,B,Maps,1,TRUE,Kept back,\n,C,Wills,1,yes,,\n", "a.csv")
    assert texts_for(volunteer) == ["Deeds", "Maps", "Shown"]


def test_the_result_lists_each_answer_and_one_can_be_called_public(volunteer, archivist, client_as):
    rows = "Ref,Title,Status\n1,Deeds,Checked\n2,Maps,Checked\n3,Wills,Pending\n"
    load(rows, "list.csv")
    client, upload = client_as(archivist), Upload.objects.get()
    assert 'Status: Checked</bdi> <span class="muted">in 2 units' in (
        client.get(upload.get_absolute_url()).text
    )
    assert "Called public" in say(client, "upload", upload.pk, show="Status: Checked")
    assert codes_for(volunteer) == ["1", "2"]
    assert "Deeds" in client_as(volunteer).get("/search/?q=deeds").text.partition("<main")[2]
    assert "already so" in say(client, "upload", upload.pk, show="Status: Checked")

    load(rows + "4,Plans,Checked\n", "list.csv")
    assert codes_for(volunteer) == ["1", "2", "4"]
    say(client, "source", Source.objects.get().pk, hide="Status: Checked")
    assert codes_for(volunteer) == []


def with_status(status, *children):
    return ead(*children).replace("<eadheader>", f'<eadheader findaidstatus="{status}">')


def test_a_draft_finding_aid_is_marked_public_but_its_private_parts_stay(
    volunteer, archivist, client_as
):
    draft = '<odd type="publicationStatus"><p>Draft</p></odd>'
    parts = C("Deeds", code="1"), C("Wills", code="2", more=draft)
    load(with_status("unverified-full-draft", *parts))
    client, fonds = client_as(archivist), Fonds.objects.get()
    assert codes_for(volunteer) == []
    assert "Volunteers can read this collection" in say(
        client, "fonds", fonds.pk, audience="public"
    )
    assert codes_for(volunteer) == ["1", "MS 41"]

    load(with_status("unverified-full-draft", *parts, C("Maps", code="3")))
    assert codes_for(volunteer) == ["1", "3", "MS 41"]
    load(with_status("embargoed", *parts))
    assert codes_for(volunteer) == []


def test_not_public_holds_at_once_and_through_new_versions(volunteer, archivist, client_as):
    load(ead("Deeds of Mrs John Oake"))
    run_jobs()
    client, reader, fonds = client_as(archivist), client_as(volunteer), Fonds.objects.get()
    client.post(reverse("exchange:fonds_publicity", args=[fonds.pk]), {"audience": "staff"})
    for address in ("/", "/search/?q=deeds", "/review/"):
        assert "Oake" not in reader.get(address).text
    load(ead("Deeds of Mrs John Oake", "Maps"))
    assert codes_for(volunteer) == []
    say(client, "fonds", fonds.pk, audience="public")
    assert len(codes_for(volunteer)) == 3


@pytest.mark.parametrize("has_internal", [True, False])
def test_notes_of_an_export_with_unpublished_text_wait_for_an_answer(
    volunteer, archivist, client_as, has_internal
):
    made = "<profiledesc><creation>Produced using ArchivesSpace</creation></profiledesc>"
    note = '<acqinfo audience="internal"><p>Price</p></acqinfo>' * has_internal
    xml = ead(C("Deeds", scope="Two parts", more=note)).replace(
        "</eadheader>", made + "</eadheader>"
    )
    assert bool(load(xml)["files"][0]["hidden"]) == has_internal
    assert ("Two parts" in texts_for(volunteer)) != has_internal
    say(client_as(archivist), "source", Source.objects.get().pk, show=MAY_HOLD_UNPUBLISHED)
    assert texts_for(volunteer) == ["Deeds", "Oake papers", "Two parts"]


def test_a_warning_on_text_that_is_then_called_public_is_public_too(
    volunteer, archivist, client_as
):
    load("Title,Publish\nDiary of Mrs John Oake,Not yet\n", "list.csv")
    run_jobs()
    add_note([Flag.objects.first().pk], "warned", "Names her by her husband.", Act(archivist))
    say(client_as(archivist), "source", Source.objects.get().pk, show="Publish: Not yet")
    assert texts_for(volunteer) == ["Diary of Mrs John Oake", "Names her by her husband."]


@pytest.mark.parametrize(
    ("stem", "secrets", "public"),
    [
        ("draft-v{}.csv", ["Secretdraft"], "Notes on one patient"),
        ("note-v{}.xml", ["Secretdonor"], "Purchased in 1998"),
        ("takedown-v{}.xml", ["Takedownnote", "Takedownunit"], "Letters and diaries"),
    ],
)
def test_wording_that_was_private_or_taken_down_stays_with_staff(
    case, readable_by, volunteer, archivist, stem, secrets, public
):
    for version in (1, 2):
        case(f"private/{stem.format(version)}", stem.format(""))
    for_volunteer, for_archivist = readable_by(volunteer), readable_by(archivist)
    assert public in for_volunteer
    assert all(word in for_archivist and word not in for_volunteer for word in secrets)


def test_a_manager_restricts_removed_text_and_it_does_not_come_back(
    case, readable_by, client_as, archivist, manager
):
    for version in (1, 2):
        case(f"private/takedown-v{version}.xml", "takedown.xml")
    removed = list(Revision.objects.filter(text__contains="Takedown"))
    for version in removed:
        client = client_as(manager)
        assert (
            "Restrict version 1"
            in client.get(f"/review/descriptions/{version.field_id}/history/").text
        )
        assert client.post(reverse("review:restrict", args=[version.pk])).status_code == 302
    run_jobs()
    assert "Takedown" not in readable_by(archivist)
    case("private/takedown-v1.xml", "takedown.xml")
    assert "Takedown" not in readable_by(archivist, downloads=False)
    for version in removed:
        lift_restriction(version, manager=manager)
    assert len([text for text in texts_for(archivist) if "Takedown" in text]) == 2
    assert not Field.objects.filter(withdrawn=True).exists()


def test_a_withdrawn_file_is_for_staff(readable_by, client_as, volunteer, manager):
    load(ead("Letters of Mrs John Quill", title="Quill papers"))
    client_as(manager).post(reverse("exchange:withdraw", args=[Source.objects.get().pk]))
    run_jobs()
    assert "Quill" not in readable_by(volunteer)


def atom(scope, status):
    return f"legacyId,title,scopeAndContent,publicationStatus\n1,Fictional file,{scope},{status}\n"


def test_revisions_of_a_draft_do_not_carry_its_words_into_public(readable_by, volunteer, archivist):
    load(atom("Names Ivy Draftword", "Draft"), "a.csv")
    rewrite("Names Ivy Draftword", "Names Ivy Draftword and Ann", archivist)
    load(atom("Names one patient", "Published"), "a.csv")
    rewrite("Names Ivy Draftword and Ann", "Names Ivy Draftword and Bo", archivist)
    run_jobs()
    assert Conflict.objects.exists() and "Draftword" not in readable_by(volunteer)


def test_a_version_replaced_in_a_draft_stays_with_staff(readable_by, volunteer, archivist):
    load(atom("First wording", "Draft"), "a.csv")
    rewrite("First wording", "Names Ivy Draftword", archivist)
    rewrite("Names Ivy Draftword", "Third wording", archivist)
    load(atom("First wording", "Published"), "a.csv")
    seen = readable_by(volunteer)
    assert "First wording" in seen and "Third wording" in seen and "Draftword" not in seen


def test_public_history_stays_public_after_the_source_takes_a_revision_up(
    readable_by, volunteer, archivist
):
    load(atom("First wording", "Published"), "a.csv")
    rewrite("First wording", "Second wording", archivist)
    load(atom("Second wording", "Published"), "a.csv")
    assert "First wording" in readable_by(volunteer)


def test_a_draft_s_wording_is_never_quoted_in_a_note(archivist, tmp_path):
    ExportPolicy(pk=1, keep_earlier_wording=True).save()
    load(atom("Names Ivy Draftword", "Draft"), "a.csv")
    rewrite("Names Ivy Draftword", "Names one patient", archivist)
    assert b"Draftword" not in exported(tmp_path)["a.csv"]


def replace_and_restrict(old, new, manager):
    former = field_with(old).current
    rewrite(old, new, manager)
    restrict(former, manager=manager)


def test_a_conflict_with_restricted_words_is_for_managers(
    case, readable_by, client_as, archivist, manager, tmp_path
):
    case("private/restricted-atom.csv", "moss.csv")
    replace_and_restrict("Letters of Mrs Atomdead Moss", "Letters of Robin Moss", manager)
    replace_and_restrict("Atomdead Moss", "Robin Moss", manager)
    assert case("private/restricted-atom-v2.csv", "moss.csv")["conflicts"] == 1
    seen = readable_by(archivist)
    assert "Atomdead" not in seen and "waits for a manager" in seen
    assert b"Atomdead" not in exported(tmp_path)["moss.csv"]

    conflict = Conflict.objects.get()
    address = reverse("exchange:resolve", args=[conflict.pk])
    choice = {"choice": "ours", "based_on": conflict.field.current_id}
    assert client_as(archivist).post(address, choice).status_code == 403
    client_as(manager).post(address, choice)
    run_jobs()
    assert "Atomdead" not in readable_by(archivist)


def test_an_older_file_does_not_bring_a_restricted_version_back(readable_by, archivist, manager):
    load(atom("Names Ivy Formerly", "Published"), "a.csv")
    former = field_with("Names Ivy Formerly").current
    load(atom("Names Robin Lane", "Published"), "a.csv")
    restrict(former, manager=manager)
    assert load(atom("Names Ivy Formerly", "Published"), "a.csv")["conflicts"] == 1
    run_jobs()
    assert "Formerly" not in readable_by(archivist)


def test_restricted_wording_is_in_no_preview(case, shared, client_as, archivist, manager):
    case("private/restricted.xlsx")
    replace_and_restrict("Diary of Miss Xlsdead Orde", "Diary of Robin Orde", manager)
    client = client_as(archivist)
    again = client.post(reverse("exchange:remap", args=[Source.objects.get().pk]), follow=True)
    book, edited = load_workbook(shared / "cases/private/restricted.xlsx"), io.BytesIO()
    book.active.append(["MS 5/3", "Accounts", "1992"])
    book.save(edited)
    file = SimpleUploadedFile("other.xlsx", edited.getvalue())
    newer = client.post(reverse("exchange:upload"), {"files": file}, follow=True)
    for page in (again, newer):
        assert "Minutes" in page.text and "Xlsdead" not in page.text


def test_why_a_reviewer_flagged_words_is_for_the_team(readable_by, client_as, volunteer, archivist):
    load(ead("Kept by the porter"))
    flagging = {"words": "porter", "concern": "Omission|", "note": "He was Ivo Whynote"}
    address = reverse("review:flag", args=[field_with("Kept by the porter").pk])
    assert "Whynote" in client_as(archivist).post(address, flagging, follow=True).text
    run_jobs()
    seen = readable_by(volunteer)
    assert "Flagged by" in seen and "Whynote" not in seen
    assert b"Whynote" in client_as(archivist).get("/exchange/flags/").getvalue()


@pytest.mark.parametrize(
    ("heading", "public", "hidden"),
    [
        ("Published Y/N", "Y", "N"),
        ("Public yes/no", "Yes", ""),
        ("Published online?", "Yes", "Ask"),
        ("Public access", "Open", "Closed"),
        ("Show on website", "Yes", "No - GDPR"),
        ("OK to publish on the website?", "Yes", "Not yet"),
        ("Confidential - do not publish", "", "x"),
        ("Restricted at the request of the donor", "", "Until 2040"),
        ("Draft", "No", "Yes"),
        ("Access status", "Open", "Closed"),
        ("Staff only code", "No", "Yes"),
    ],
)
def test_a_question_about_the_row_is_known_in_other_words(volunteer, heading, public, hidden):
    load(f"Ref,Title,{heading}\n1,Deeds,{public}\n2,Wills,{hidden}\n", "list.csv")
    assert codes_for(volunteer) == ["1"]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Staff initials", "AB"),
        ("Internal ref", "X/12"),
        ("Private collection no", "14"),
        ("Published in", "Leeds"),
        ("Website", "example.org/deeds"),
    ],
)
def test_a_heading_that_asks_for_another_fact_hides_nothing(volunteer, heading, value):
    load(f"Ref,Title,{heading}\n1,Deeds,{value}\n2,Wills,\n", "list.csv")
    assert codes_for(volunteer) == ["1", "2"]


def test_all_the_listed_answers_are_called_public_in_one_step(volunteer, archivist, client_as):
    load("Ref,Title,Status\n1,Deeds,Boxed\n2,Maps,Cleaned\n3,Wills,Since added\n", "list.csv")
    client, source = client_as(archivist), Source.objects.get()
    assert "Has text hidden from volunteers" in client.get(reverse("exchange:index")).text
    assert "All 3 of these" in client.get(reverse("exchange:source", args=[source.pk])).text
    seen = ["Status: Boxed", "Status: Cleaned"]
    say(client, "source", source.pk, listed=seen, show="Status: Boxed")
    assert codes_for(volunteer) == ["1"]
    say(client, "source", source.pk, listed=seen, show_all="")
    assert codes_for(volunteer) == ["1", "2"]


@pytest.mark.parametrize(
    "later",
    [
        "Ref,Title,Level,Collection\nA,Oake papers,fonds,\nA/1,Deeds,file,\nA/2,Wills,file,\n",
        "Ref,Title,Level,Collection\nA/0,Quillmaps,file,OAKE\nA/1,Deeds,file,OAKE\nA/2,Wills,file,OAKE\n",
    ],
)
def test_not_public_follows_units_to_another_fonds(
    readable_by, volunteer, archivist, client_as, later
):
    load("Ref,Title,Level,Collection\nA/1,Deeds,file,Oake\nA/2,Wills,file,Oake\n", "list.csv")
    client, source = client_as(archivist), Source.objects.get()
    say(client, "source", source.pk, audience="staff")
    report = load(later, "list.csv", replaces=source, ask=False)
    assert report["created"] == 1 and "is not public" in report["files"][0]["messages"][0]
    assert not re.search("Oake papers|OAKE|Wills|Quillmaps", readable_by(volunteer))
    say(client, "source", source.pk, audience="public")
    assert len(codes_for(volunteer)) == 3


@pytest.mark.parametrize("theirs", ["Given in 1998", ""])
def test_a_revision_that_retells_dropped_words_waits_with_its_conflict(
    readable_by, volunteer, archivist, theirs
):
    load(atom("Sold by Lord Quill", "Draft"), "a.csv")
    rewrite("Sold by Lord Quill", "Ivo Retold parted with it", archivist)
    for _ in range(2):
        load(atom(theirs, "Published"), "a.csv")
        assert Conflict.objects.exists() and "Retold" not in readable_by(volunteer)


NOTE = "Mrs John Quill was Ivy Noteword."


@pytest.fixture
def noted(archivist):
    def import_with_note(content, name):
        load(content, name)
        run_jobs()
        add_note([Flag.objects.first().pk], "context", NOTE, Act(archivist))

    return import_with_note


@pytest.mark.parametrize("status", ["Draft", "Published"])
@pytest.mark.parametrize("later", ["Names one patient", ""])
def test_a_note_on_words_that_are_taken_down_waits_for_a_person(
    noted, client_as, volunteer, archivist, tmp_path, status, later
):
    noted(atom("Names Mrs John Quill", status), "a.csv")
    for more in ("", "2,Another file,,Published\n"):
        version = atom(later, "Published") + more
        assert load(version, "a.csv", replaces=Source.objects.get(), ask=False)["conflicts"] == 1
        assert NOTE not in texts_for(volunteer)
        assert b"Noteword" not in exported(tmp_path)["a.csv"]

    client, conflict = client_as(archivist), Conflict.objects.get()
    assert "this note may repeat" in client.get(reverse("exchange:conflicts")).text
    choice = {"choice": "ours", "based_on": conflict.field.current_id}
    client.post(reverse("exchange:resolve", args=[conflict.pk]), choice)
    assert not load(version + "3,A third file,,Published\n", "a.csv")["conflicts"]
    assert NOTE in texts_for(volunteer) and b"Noteword" in exported(tmp_path)["a.csv"]


def test_a_note_is_in_no_doubt_when_words_are_only_added_or_the_import_is_undone(
    noted, volunteer, archivist
):
    noted(atom("Names Mrs John Quill", "Published"), "a.csv")
    assert not load(atom("Names Mrs John Quill twice", "Published"), "a.csv")["conflicts"]
    assert load(atom("Names one patient", "Published"), "a.csv")["conflicts"] == 1
    undo_import(Import.objects.last(), archivist)
    run_jobs()
    assert not Conflict.objects.exists() and NOTE in texts_for(volunteer)


def test_a_note_in_doubt_stays_so_when_its_unit_goes_and_returns(noted, volunteer):
    noted(ead(C("Diary", id="d", scope="Names Mrs John Quill"), "Maps"), "oake.xml")
    cleaned = ead(C("Diary", id="d", scope="Names one patient"), "Maps")
    for version in (cleaned, ead("Maps"), cleaned):
        load(version)
    assert Conflict.objects.count() == 1 and NOTE not in texts_for(volunteer)


@pytest.mark.parametrize("choice", ["ours", "theirs"])
def test_restricted_text_that_returns_reworded_waits_for_a_manager(
    readable_by, client_as, archivist, manager, choice
):
    load(ead(C("Diary", scope="Ivy Removed was a patient here")))
    load(ead("Diary"))
    restrict(Revision.objects.get(text__contains="Removed"), manager=manager)
    reworded = ead(C("Diary", scope="Ivy Removed was once a patient here"))
    assert load(reworded)["conflicts"] == 1
    assert "Ivy Removed" not in readable_by(archivist, downloads=False)

    conflict = Conflict.objects.get()
    answer = {"choice": choice, "based_on": conflict.field.current_id}
    client_as(manager).post(reverse("exchange:resolve", args=[conflict.pk]), answer)
    assert not load(reworded + "\n")["conflicts"]
    run_jobs()
    assert ("Ivy Removed" in readable_by(archivist, downloads=False)) == (choice == "theirs")


def test_only_a_manager_downloads_a_withdrawn_file(client_as, archivist, manager):
    load(ead("Deeds"))
    source = Source.objects.get()
    client_as(manager).post(reverse("exchange:withdraw", args=[source.pk]))
    run_jobs()
    address = reverse("exchange:download", args=[source.pk])
    assert [client_as(user).get(address).status_code for user in (archivist, manager)] == [403, 200]


def test_a_volunteer_sees_what_became_of_a_proposal_on_withheld_wording(client_as, volunteer):
    load(atom("Names Ivy Dropped", "Published"), "a.csv")
    field = field_with("Names Ivy Dropped")
    propose(
        field, "Names Ivy A. Dropped", author=volunteer, reason="Why", based_on=field.current_id
    )
    load(atom("Names one patient", "Published"), "a.csv")
    page = client_as(volunteer).get(reverse("review:proposals")).text
    assert "Your proposal of" in page and "Waiting" in page and "Dropped" not in page


@pytest.mark.parametrize("path", ["atom/reid.xml", "atom/export.csv"])
def test_atom_s_archivists_notes_wait_for_an_answer(case, volunteer, archivist, client_as, path):
    case(path)
    assert "Catalogued by A. Smith" not in texts_for(volunteer)
    say(client_as(archivist), "source", Source.objects.get().pk, show=ATOM_ARCHIVISTS_NOTES)
    assert "Catalogued by A. Smith" in texts_for(volunteer)
