import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog_review.catalog.models import Field, Fonds, Revision, Source, Unit
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.transfer.exchange.importing import storing
from catalog_review.transfer.exchange.models import Conflict, Import
from tests.exchange.helpers import C, changed, ead, exported, load, rewrite, tree
from tests.factories import add_field, field_with, run_jobs, unit_titled

pytestmark = pytest.mark.django_db

OLD, OURS = "Letters of Mrs John Oake", "Letters of Mary Oake"
THEIRS = "Letters of Mrs John Oake, 1912"


def history(text):
    return list(field_with(text).revisions.order_by("sequence").values_list("text", flat=True))


def test_an_identical_file_changes_nothing_whatever_its_name():
    load(ead("Plans", OLD))
    report = load(ead("Plans", OLD), "copy.xml")
    assert (report["units"], report["unchanged"], changed(report)) == (3, 3, {})
    assert (Source.objects.count(), Revision.objects.count()) == (1, 3)


def test_a_changed_file_keeps_decisions_and_history(archivist, monkeypatch):
    monkeypatch.setattr(storing, "UNITS_PER_STEP", 2)
    load(ead(C("Series", ["Plans", OLD, "Dr Venning and his wife"]), "Maps"))
    rewrite(OLD, OURS, archivist)
    run_jobs()
    decided = Flag.objects.filter(unit__title__startswith="Dr Venning")
    assert decided.update(status=Status.DISMISSED)

    new = ead("Maps", C("Family", [C("Series", ["Dr Venning and his wife", "Deeds", OLD])]))
    report = load(new)
    run_jobs()

    assert (report["created"], report["withdrawn"], report["conflicts"]) == (2, 1, 0)
    series = ("Series", ["Dr Venning and his wife", "Deeds", OURS])
    assert tree() == [("Oake papers", ["Maps", ("Family", [series])])]
    assert history(OURS) == [OLD, OURS]
    assert {(flag.status, flag.current) for flag in decided} == {(Status.DISMISSED, True)}
    assert unit_titled("Plans").withdrawn and Fonds.objects.get().unit_count == 7


def test_a_withdrawn_unit_comes_back_with_its_history(archivist):
    load(ead("Plans", OLD))
    rewrite(OLD, OURS, archivist)
    assert changed(load(ead("Plans"))) == {"withdrawn": 1}
    assert changed(load(ead(OLD, "Plans"))) == {"updated": 1}
    assert tree() == [("Oake papers", [OURS, "Plans"])]


def test_a_withdrawn_file_comes_back_when_imported_again(manager, client_as, tmp_path):
    load(ead(OLD))
    rewrite(OLD, OURS, manager)
    client_as(manager).post(reverse("exchange:withdraw", args=[Source.objects.get().pk]))
    run_jobs()
    assert (tree(), exported(tmp_path)) == ([], {})
    load(ead(OLD))
    assert tree() == [("Oake papers", [OURS])] and not Fonds.objects.get().withdrawn


def test_changes_there_become_inherited_revisions():
    load(ead(C("Plans", scope="Ink", more="<odd><p>Torn</p></odd>")))
    internal = '<bioghist audience="internal"><p>Secret</p></bioghist>'
    assert changed(load(ead(C("Plans", scope="Pencil", more=internal)))) == {"updated": 1}
    assert history("Pencil") == ["Ink", "Pencil"]
    assert field_with("Torn").withdrawn and field_with("Secret").internal


@pytest.fixture
def conflict(archivist):
    load(ead("Plans", OLD))
    rewrite(OLD, OURS, archivist)
    assert changed(load(ead("Plans", THEIRS))) == {"updated": 1, "conflicts": 1}
    return Conflict.objects.get()


def choose(client, conflict, choice, **more):
    data = {"choice": choice, "based_on": conflict.field.current_id, **more}
    return client.post(reverse("exchange:resolve", args=[conflict.pk]), data)


@pytest.mark.parametrize(
    ("choice", "after"), [("ours", [OURS]), ("theirs", []), ("both", [f"{OURS}, 1912"])]
)
def test_a_person_resolves_a_conflict(conflict, archivist, client_as, tmp_path, choice, after):
    assert exported(tmp_path) == {"oake.xml": ead("Plans", THEIRS).encode()}
    client = client_as(archivist)
    assert choose(client, conflict, choice, text=f"{OURS}, 1912").status_code == 302
    final = [THEIRS, *after][-1]
    assert history(final) == [OLD, OURS, THEIRS, *after]
    assert f"<unittitle>{final}</unittitle>".encode() in exported(tmp_path)["oake.xml"]
    assert changed(load(ead("Plans", THEIRS, "Maps"))) == {"created": 1}
    assert choose(client, conflict, choice).status_code == 400


def test_a_conflict_is_not_resolved_on_stale_text(conflict, archivist, volunteer, client_as):
    assert choose(client_as(volunteer), conflict, "theirs").status_code == 403
    rewrite(OURS, "Letters of Mary Ann Oake", archivist)
    assert choose(client_as(archivist), conflict, "theirs").status_code == 400
    assert Conflict.objects.exists()


def test_a_conflict_ends_when_the_source_comes_round(conflict):
    load(ead("Plans", OURS))
    assert not Conflict.objects.exists() and history(OURS) == [OLD, OURS]


def test_a_revised_note_that_the_source_dropped_can_be_put_back(archivist, client_as, tmp_path):
    load(ead(C("Plans", scope="By his wife")))
    rewrite("By his wife", "By Mary Oake", archivist)
    assert load(ead("Plans"))["conflicts"] == 1
    choose(client_as(archivist), Conflict.objects.get(), "ours")
    assert b"<scopecontent><p>By Mary Oake</p>" in exported(tmp_path)["oake.xml"]


def test_our_own_export_comes_back_without_conflicts_or_second_notes(archivist, tmp_path):
    load(ead("Plans", OLD))
    rewrite(OLD, OURS, archivist)
    rewrite("Oake papers", "Papers of Mary and John", archivist)
    add_field(unit_titled("Plans"), "context_note", "Drawn by her", author=archivist, reason="Why")
    sent = exported(tmp_path)["oake.xml"]
    fields = Field.objects.count()
    rewrite(OURS, "Letters of Mary Ann Oake", archivist)

    assert changed(load(sent)) == {}
    assert Field.objects.count() == fields
    again = exported(tmp_path)["oake.xml"]
    assert again.count(b"Drawn by her") == 1 and b"Mary Ann Oake" in again
    assert again.count(b"Description revised on") == 4
    load(again)
    assert exported(tmp_path)["oake.xml"] == again


def test_an_old_file_does_not_quietly_undo_a_revision(archivist, tmp_path):
    load(ead(OLD))
    rewrite(OLD, OURS, archivist)
    load(exported(tmp_path)["oake.xml"])
    assert load(ead(OLD))["conflicts"] == 1
    assert tree() == [("Oake papers", [OURS])]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ead("Plans"), ead("Plans", title="Venning papers", code="MS 42")),
        (ead("Plans", code=""), ead("Deeds", title="Venning papers", code="")),
        (
            ead(title="Papers of Ann", code="MS 000", eadid="TBD"),
            ead(title="Papers of Bo", code="MS 000", eadid="TBD"),
        ),
        (ead(*"abcd", title="Papers", code=""), ead(*"efgh", title="Papers", code="")),
        ("Ref,Title\n1,Plans\n2,Maps\n", "Ref,Title\n1,Deeds\n2,Wills\n"),
        (
            ead(*"abcd", title="Papers of Ann Oake", code="MS 000", eadid="TBD"),
            ead(*"abcd", title="Papers of Bo Oake", code="MS 000", eadid="TBD"),
        ),
        ("Ref,Title\nMS 4/1,Plans\nMS 4/2,Maps\n", "Ref,Title\nMS 5/1,Plans\nMS 5/2,Maps\n"),
        ("Fonds,Title\nOake,Plans\nOake,Maps\n", "Fonds,Title\nRoe,Plans\nRoe,Maps\n"),
        (
            "legacyId,parentId,title\n1,,Oake\n2,1,Maps\n",
            "legacyId,parentId,title\n1,,Roe\n2,1,Maps\n",
        ),
    ],
)
def test_different_finding_aids_with_one_name_and_id_stay_apart(first, second, tmp_path):
    load(first, "export")
    assert set(changed(load(second, "export"))) == {"created"}
    assert exported(tmp_path) == {"export": first.encode(), "export (2)": second.encode()}


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (ead("Plans"), ead("Maps"), "renamed"),
        (ead("Plans"), ead("Plans", title="Venning papers"), "renamed"),
        (ead("Plans", "Maps"), ead("Plans", "Maps", code="GB 41"), "first"),
        (ead(code="", scope="Ink"), ead(code="", scope="Pencil"), "first"),
        (ead(*"abc", code=""), ead(*"abc", code="", title="Mary Oake papers"), "first"),
        (
            ead(*"abcdefgh", code="", eadid="TBD"),
            ead(*"abcdefgh", code="", eadid="TBD", title="Venning archive"),
            "first",
        ),
        ("Ref,Title\nA/1/1,a\nA/1/2,b\n", "Ref,Title\nA/1/1,a\nA/1/2,b\nA/2/1,c\n", "first"),
        ("Title\nPlans\nMaps\nDeeds\n", "Title\nPlans\nWills\nDeeds\n", "first"),
        ("Title\na\nb\nc\nd\ne\n", "Title\na\nb\nc\nd\ne\nf\n", "renamed"),
    ],
)
def test_a_new_version_is_recognised(first, second, name):
    load(first, "first")
    load(second, name)
    assert (Source.objects.get().name, Fonds.objects.count()) == (name, 1)


def test_lists_that_share_a_few_usual_titles_stay_apart():
    load("Title\nLetters\nPhotographs\nMinutes\nDeeds\n", "box 1.csv")
    second = load("Title\nLetters\nPhotographs\nMinutes\nMaps\n", "box 2.csv")
    assert changed(second) == {"created": 4}


def titles_list(titles, dates=""):
    return "Title,Date\n" + "".join(f"{title},{dates}\n" for title in titles)


@pytest.mark.parametrize(
    ("first", "second"),
    [("abcd", "abxy"), ("abcdef", "ab"), ("abcdefghijklmnop", "abcdefghqrstuvwx")],
)
def test_lists_with_one_name_and_half_their_titles_stay_apart_and_say_so(first, second):
    load(titles_list(first), "box.csv")
    report = load(titles_list(second), "box.csv")
    assert changed(report) == {"created": len(second)}
    assert "both were kept" in report["files"][0]["messages"][0]

    load(titles_list(second), "box.csv", replaces=Source.objects.earliest("pk"))
    assert Fonds.objects.earliest("pk").unit_count == len(second)


def test_a_version_known_by_its_titles_alone_says_so():
    load(titles_list("abc"), "box.csv")
    (message,) = load(titles_list("abx"), "box.csv")["files"][0]["messages"]
    assert "taken as a new version of box.csv" in message and Source.objects.count() == 1


def test_dates_settle_that_a_list_is_a_new_version():
    load(titles_list("abcd", 1912), "box.csv")
    assert not load(titles_list("abcy", 1912), "box.csv")["files"][0]["messages"]
    assert Source.objects.count() == 1


def test_half_of_a_short_list_with_the_same_years_may_be_chance():
    load(titles_list("abcd", 1912), "box.csv")
    assert changed(load(titles_list("abxy", 1912), "box.csv")) == {"created": 4}


@pytest.mark.parametrize(
    ("second", "answer", "sources"), [("abxy", "new", 1), ("abcx", "other", 2)]
)
def test_the_preview_asks_about_a_doubtful_version(archivist, client_as, second, answer, sources):
    load(titles_list("abcd"), "box.csv")
    client, file = client_as(archivist), SimpleUploadedFile("box.csv", titles_list(second).encode())
    page = client.post(reverse("exchange:upload"), {"files": file}, follow=True)
    assert "Which is it?" in page.text
    address, form = page.request["PATH_INFO"], {"import": "", "column_0": "title"}
    assert "Say first whether" in client.post(address, form).text
    assert client.post(address, form | {"version": answer}).status_code == 302
    run_due(kind="exchange.import")
    assert (Source.objects.count(), Import.objects.latest("pk").state) == (sources, "done")


def test_a_person_can_say_that_a_file_is_a_new_version():
    load(ead("Plans"))
    load(
        ead("Plans", title="Other", code="X 9"),
        "other.xml",
        replaces=Source.objects.get(),
        ask=False,
    )
    assert tree() == [("Other", ["Plans"])] and Fonds.objects.get().title == "Other"


def reply(records, deleted=()):
    body = "".join(
        f"<record><header><identifier>{name}</identifier></header><metadata>{xml}</metadata></record>"
        for name, xml in records.items()
    ) + "".join(
        f'<record><header status="deleted"><identifier>{name}</identifier></header></record>'
        for name in deleted
    )
    namespace = "http://www.openarchives.org/OAI/2.0/"
    return f'<OAI-PMH xmlns="{namespace}"><ListRecords>{body}</ListRecords></OAI-PMH>'


def test_a_harvested_record_is_known_by_its_revised_wording(archivist, tmp_path):
    load(reply({"oai:1": "<dc><title>Mrs John Oake</title></dc>"}))
    rewrite("Mrs John Oake", "Portrait of Mary Venning", archivist)
    assert changed(load(exported(tmp_path)["oake.xml"])) == {}
    assert (Source.objects.count(), Fonds.objects.count()) == (1, 1)


def test_a_record_that_comes_again_in_another_reply_is_unchanged():
    plans, maps = (f"<dc><title>{title}</title></dc>" for title in ("Plans", "Maps"))
    load(reply({"oai:1": plans, "oai:2": maps}))
    assert changed(load(reply({"oai:1": plans}), "second.xml")) == {}
    assert sorted(tree()) == ["Maps", "Plans"]


def test_harvested_records_move_between_replies(archivist, tmp_path):
    roe = ead("Maps", title="Roe papers", code="MS 42")
    load(reply({"oai:1": ead(OLD), "oai:2": roe}), "first.xml")
    rewrite(OLD, OURS, archivist)
    assert changed(load(reply({"oai:1": ead("Deeds", OLD)}), "second.xml")) == {"created": 1}
    assert tree() == [("Oake papers", ["Deeds", OURS]), ("Roe papers", ["Maps"])]
    assert OURS.encode() in exported(tmp_path)["second.xml"]
    assert changed(load(reply({}, deleted=["oai:2"]), "third.xml")) == {"withdrawn": 2}
    assert Fonds.objects.get(withdrawn=True).title == "Roe papers"
    assert Unit.objects.count() == 5
