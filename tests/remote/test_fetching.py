import json
from contextlib import closing

import pytest
from django.core.management import call_command
from django.urls import reverse

from catalog_review.catalog.models import Field, Fonds, Source, Unit
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Decision
from catalog_review.operations.removal.removing import remove_source
from catalog_review.transfer.exchange.models import Conflict
from catalog_review.transfer.remote.fetching import connections, download
from catalog_review.transfer.remote.models import Connection, FetchedRecord, Login, Offer
from tests.exchange.helpers import ead, load
from tests.factories import unit_titled

from .aspace_server import (
    AGENT,
    DIARY,
    LETTER,
    NAMESAKE,
    PASSWORD,
    RESOURCE,
    AspaceServer,
    note,
    text,
)
from .aspace_shared import person, subject
from .helpers import outcomes, to_send
from .loopback import Response, work, work_after_waiting

BOX = "/repositories/2/top_containers/1"


def fields(title):
    live = unit_titled(title).fields.filter(withdrawn=False).order_by("pk")
    return [(field.label, field.current.text, field.internal) for field in live]


def titles(**filters):
    units = Unit.objects.filter(withdrawn=False, fonds__reference_code="MS.12", **filters)
    return list(units.order_by("position").values_list("title", flat=True))


def asked_for(aspace):
    """The URIs of the records that were downloaded since this was last called."""
    requests, aspace.requests[:] = list(aspace.requests), []
    sets = ((one.path, one.query["id_set"][0]) for one in requests if "id_set" in one.query)
    return sorted(f"{path}/{number}" for path, numbers in sets for number in numbers.split(","))


def test_a_manager_signs_in_chooses_and_gets_the_records(aspace, manager, client_as):
    aspace.put(BOX, {"type": "box", "indicator": "4"})
    aspace.put("/subjects/1", subject("Weavers", ("Fife", "geographic"), scope_note="Hand looms"))
    aspace.put("/agents/people/6", person("Unlinked"))
    aspace.edit(AGENT, agent_contacts=[{"name": "Her niece", "email": "niece@example.org"}])
    inner = {"top_container": {"ref": BOX}, "type_2": "folder", "indicator_2": "2"}
    aspace.edit(
        LETTER,
        instances=[{"instance_type": "mixed_materials", "sub_container": inner}],
        dates=[{"begin": "1901-05", "end": "1903"}],
        extents=[{"number": "2", "extent_type": "linear_feet", "portion": "whole"}],
        subjects=[{"ref": "/subjects/1"}],
        local_remarks={"text_1": "A plug-in’s words"},
    )
    aspace.records[LETTER]["notes"] += [note("prefercite", "Cite as Reid", label="For Miss Gow")]
    client = client_as(manager)
    form = {"url": f"{aspace.url}/", "username": "ann", "password": "wrong"}
    assert "did not accept" in client.post(reverse("remote:connect"), form).text
    page = client.post(reverse("remote:connect"), form | {"password": PASSWORD}, follow=True).text
    assert "Fictional archive" in page and "2 resources" in page and "Closed" not in page
    client.post(reverse("remote:choose"), {"repository": "/repositories/2"})
    assert work().error == ""

    letter = Unit.objects.get(extra__aspace_uri=LETTER)
    assert (letter.container, letter.dates, letter.year_to) == (
        "Box 4, Folder 2",
        "1901-05-1903",
        1903,
    )
    assert [(f.label, f.current.text, f.internal) for f in letter.fields.order_by("pk")] == [
        ("Title", "Letter from Mrs John Reid", False),
        ("Access Point", "Weavers -- Fife", False),
        ("Extent and Medium", "2 Linear Feet", False),
        ("Scope and Contents", "Gossip & news", False),
        ("Preferred Citation", "Cite as Reid", False),
        ("Local Remarks: Text 1", "A plug-in’s words", True),
        ("Heading", "For Miss Gow", False),
    ]
    biography = "His wife read Emma & “Persuasion”.\n\nShe wove.\n\n1901\n\nBecame chairman"
    assert fields("Reid papers")[1:] == [
        ("Creator", "Reid, Mrs", False),
        ("Biographical / Historical", biography, False),
        ("Biographical / Historical", "Staff only", True),
    ]
    shared = Unit.objects.filter(level="authority record").order_by("position")
    assert [unit.title for unit in shared] == ["Reid, Mrs", "Weavers -- Fife"]
    assert fields("Weavers -- Fife")[1] == ("Scope Note", "Hand looms", False)
    assert not FetchedRecord.objects.filter(content__contains="niece").exists()
    assert (aspace.sessions, Login.objects.count(), Offer.objects.count()) == (set(), 0, 0)
    assert "7 new units" in client.get(reverse("remote:archivesspace")).text


@pytest.mark.one_database
@pytest.mark.parametrize(
    ("uri", "changes", "hidden"),
    [
        (LETTER, {"publish": False}, {"Gossip & news", "Enclosure"}),
        (LETTER, {"publish": None}, {"Gossip & news", "Enclosure"}),
        (LETTER, {"suppressed": True}, {"Gossip & news", "Enclosure"}),
        (
            LETTER,
            {"notes": [note("scopecontent", "Gossip & news", publish=False)]},
            {"Gossip & news"},
        ),
        (LETTER, {"notes": [note("odd", "Hi", text("Gossip & news", None))]}, {"Gossip & news"}),
        (AGENT, {"publish": False}, {"Reid, Mrs", "A weaver’s wife"}),
        (RESOURCE, {"publish": False}, None),
        ("/repositories/2", {"publish": False}, None),
    ],
)
def test_what_is_unpublished_later_leaves_the_public_text(aspace, fetch, uri, changes, hidden):
    def public():
        shown = Field.objects.filter(internal=False, withdrawn=False, unit__withdrawn=False)
        shown = shown.filter(unit__internal=False, unit__draft=False)
        return set(shown.values_list("current__text", flat=True)) & watched

    watched = {"Gossip & news", "Enclosure", "Reid, Mrs", "A weaver’s wife", "Diary of a spinster"}
    aspace.add_component(72, "Enclosure", parent=LETTER)
    fetch()
    assert public() == watched
    before = {key: aspace.records[uri].get(key) for key in changes}
    aspace.edit(uri, **changes)
    fetch()
    assert public() == watched - (hidden or watched)
    units = Unit.objects.count()
    aspace.edit(uri, **before)
    fetch()
    assert (public(), Unit.objects.count()) == (watched, units)


def test_a_later_fetch_asks_only_for_changes_and_follows_deletions(aspace, fetch):
    fetch()
    asked_for(aspace)
    assert (fetch()["units"], asked_for(aspace)) == (0, [])
    aspace.edit(DIARY, title="Diary of a weaver")
    result = fetch()
    assert (result["updated"], asked_for(aspace)) == (1, [DIARY, RESOURCE])
    for uri in (LETTER, NAMESAKE, "/repositories/2/resources/8"):
        del aspace.records[uri]
    assert (fetch()["withdrawn"], titles()) == (3, ["Reid papers", "Diary of a weaver"])
    assert fetch()["withdrawn"] == 0


def test_siblings_keep_their_order_though_their_dates_do_not_move(aspace, fetch):
    aspace.add_component(72, "Map")
    fetch()
    aspace.add_component(73, "Deed")
    aspace.order.insert(0, aspace.order.pop())
    aspace.order.insert(0, aspace.order.pop())
    aspace.edit("/repositories/2/archival_objects/72")
    fetch()
    assert titles()[1:] == ["Map", "Deed", "Letter from Mrs John Reid", "Diary of a spinster"]


@pytest.mark.one_database
def test_what_is_moved_out_from_under_an_unpublished_series_becomes_public(aspace, fetch):
    series, file = (f"/repositories/2/archival_objects/{number}" for number in (72, 73))
    aspace.add_component(72, "Closed series", publish=False)
    aspace.add_component(73, "File", parent=series)
    aspace.add_component(74, "Item", parent=file)
    fetch()
    assert titles(internal=True) == ["Closed series", "File", "Item"]
    aspace.edit(file, parent=None)
    fetch()
    assert titles(internal=True) == ["Closed series"]


@pytest.mark.one_database
def test_pages_shrink_when_a_server_in_front_gives_up_on_them(aspace, fetch, monkeypatch):
    def give_up(request):
        is_slow = "," in request.query.get("id_set", [""])[0]
        return Response("Gateway time-out", 504) if is_slow else aspace.answer(request)

    monkeypatch.setattr(download, "PAGE_SIZE", 4)
    aspace.intercept = give_up
    assert "status 504" in fetch(expect_error=True)
    assert work_after_waiting().result["created"] == 6


def test_a_stopped_fetch_goes_on_from_its_page(aspace, fetch, monkeypatch, archivist):
    def expire(request):
        if request.query.get("id_set") == ["99"]:
            aspace.sessions.clear()
        return aspace.answer(request)

    monkeypatch.setattr(download, "PAGE_SIZE", 2)
    aspace.intercept = expire
    assert "session has ended" in fetch(expect_error=True)
    assert not Unit.objects.exists() and asked_for(aspace)
    aspace.intercept = None
    aspace.edit(DIARY, publish=False)
    assert fetch()["created"] == 6
    assert asked_for(aspace) == [AGENT, DIARY, NAMESAKE, RESOURCE]
    assert unit_titled("Diary of a spinster").internal
    connections.start_fetch(Connection.objects.get(), archivist, "ann", PASSWORD)
    with pytest.raises(Refused, match="is being fetched"):
        connections.start_fetch(Connection.objects.get(), archivist, "ann", PASSWORD)
    assert len(aspace.sessions) == 1


def test_a_faulty_record_or_a_small_page_limit_holds_up_no_others(aspace, fetch):
    def fail(request):
        is_faulty = "71" in request.query.get("id_set", [""])[0]
        return Response("{}", 500) if is_faulty else aspace.answer(request)

    aspace.max_page_size, aspace.intercept = 1, fail
    assert fetch()["unreadable_examples"] == [DIARY]
    assert titles() == ["Reid papers", "Letter from Mrs John Reid"]
    aspace.intercept = None
    assert (fetch()["unreadable"], titles()[-1]) == (0, "Diary of a spinster")


def test_an_empty_list_withdraws_nothing(aspace, fetch):
    fetch()
    aspace.records = {uri: one for uri, one in aspace.records.items() if "/2/" not in uri}
    assert "nothing was withdrawn" in fetch(expect_error=True)
    assert len(titles()) == 3


@pytest.mark.one_database
@pytest.mark.parametrize("options", [{}, {"ead3": True, "include_uris": True}])
def test_an_archive_that_began_from_ead_keeps_its_work(
    aspace, fetch, change, archivist, preview, send, options
):
    aspace.add_component(72, "Unpublished deed", publish=False)
    load(aspace.export(**options), "reid.xml")
    load(ead(title="Other papers", code="MS 12"))
    before = set(Unit.objects.filter(fonds__title="Reid papers").values_list("pk", flat=True))
    run_due()
    flag = Flag.objects.filter(matched__contains="Mrs John").first()
    decide([flag.pk], "dismissed", Act(archivist))
    revision = change("His wife", "Ann Reid")

    assert fetch()["continued"] == 1
    fonds = Fonds.objects.get(title="Reid papers")
    assert before < set(fonds.units.filter(withdrawn=False).values_list("pk", flat=True))
    assert (fonds.units.count(), Source.objects.filter(format="ead").count()) == (4, 1)
    run_due()
    assert (
        Decision.objects.get().flag.current and Flag.objects.get(pk=flag.pk).status == "dismissed"
    )
    assert (Field.objects.get(current=revision).withdrawn, Conflict.objects.count()) == (False, 0)

    assert send(preview(fonds)) == ["sent"]
    assert "Ann Reid read <title>Emma</title> & “Persuasion”" in str(aspace.records[RESOURCE])
    assert (fetch()["conflicts"], to_send()) == (0, 0)
    # An export that someone uploads afterwards is a version, and the next fetch takes over again.
    load(aspace.export(**options), "again.xml")
    fetch()
    assert (Fonds.objects.filter(title="Reid papers").count(), len(titles())) == (1, 4)


@pytest.mark.one_database
def test_a_new_address_continues_the_collections_and_drops_the_old_copies(aspace, fetch, manager):
    fetch()
    before = Unit.objects.count(), FetchedRecord.objects.count()
    with closing(AspaceServer()) as moved:
        offer = connections.list_repositories(manager, moved.url, "ann", PASSWORD)
        connections.connect(offer, "/repositories/2")
        assert work().error == ""
    assert (Unit.objects.count(), FetchedRecord.objects.count()) == before


def test_a_finding_aid_is_taken_out_of_a_harvested_page(aspace, fetch):
    records = (
        f"<record><header><identifier>oai:x:{name}</identifier></header><metadata>{xml}</metadata>"
        "</record>"
        for name, xml in [(RESOURCE, aspace.export()), ("b", ead().split("?>")[-1])]
    )
    load(f"<OAI-PMH><ListRecords>{''.join(records)}</ListRecords></OAI-PMH>", "page.xml")
    kept = set(Fonds.objects.values_list("pk", flat=True))
    assert (fetch()["continued"], len(kept)) == (1, 2)
    assert Fonds.objects.filter(pk__in=kept, withdrawn=False).count() == 2
    assert Fonds.objects.filter(title="Reid papers").count() == 1


def test_wording_changed_on_both_sides_is_a_conflict(aspace, fetch, change, preview):
    fetch()
    change("spinster", "weaver")
    aspace.edit(DIARY, title="Diary of a dyer")
    assert outcomes(preview()) == ["conflict"]
    assert fetch()["conflicts"] == 1


def test_a_fetched_source_has_no_file_and_can_be_withdrawn_or_removed(
    aspace, fetch, manager, client_as, tmp_path
):
    fetch()
    source, client = Fonds.objects.get(title="Reid papers").source, client_as(manager)
    call_command("export_catalog", out=tmp_path / "out")
    assert not list(tmp_path.glob("out/*ArchivesSpace*"))
    assert "no file to export" in client.get(reverse("exchange:source", args=[source.pk])).text
    [refused] = load(json.dumps(aspace.records[RESOURCE]), "record.json")["files"]
    assert refused["state"] == "failed" and "JSON" in refused["messages"][0]

    client.post(reverse("exchange:withdraw", args=[source.pk]))
    run_due(kind="exchange.withdraw")
    aspace.edit(DIARY, title="Diary")
    assert (fetch()["units"], titles()) == (0, [])
    assert fetch(everything=True) and len(titles()) == 3
    remove_source(source, manager)
    run_due(kind="removal.remove")
    assert not FetchedRecord.objects.filter(content__contains="wife").exists()
