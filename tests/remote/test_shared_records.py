"""Agents and subjects go back through the preview."""

import copy

import pytest
from django.urls import reverse

from catalog_review.catalog.models import Field, Fonds
from catalog_review.core.formats.archivesspace.headings import reword_subject
from catalog_review.core.formats.archivesspace.names import rename
from tests.exchange.helpers import rewrite
from tests.factories import add_field, unit_titled
from tests.headings import support

from .aspace_server import AGENT, DIARY, LETTER, NAMESAKE, RESOURCE
from .aspace_shared import derived, person, subject
from .helpers import outcomes, to_send
from .loopback import Response

SUBJECT = "/subjects/1"
BORN = [{"structured_date_single": {"date_expression": "1850"}}]


@pytest.fixture
def linked(aspace, fetch):
    aspace.put(SUBJECT, subject("Spinsters", ("Fife", "geographic"), authority_id="sh1"))
    for uri in (LETTER, DIARY, NAMESAKE):
        aspace.edit(uri, subjects=[{"ref": SUBJECT}])
    terms = [{"term": "Diaries", "term_type": "genre_form"}]
    aspace.edit(DIARY, linked_agents=[{"role": "subject", "ref": AGENT, "terms": terms}])
    fetch()
    support.settle()


@pytest.mark.parametrize(
    ("name", "text", "parts", "is_generated"),
    [
        ({"prefix": "Mrs"}, "Reid, Ann", {"rest_of_name": "Ann"}, True),
        ({"prefix": "Mrs"}, "Gow, Ann, Mrs", {"rest_of_name": "Ann", "prefix": "Mrs"}, True),
        ({}, "Reid, Ann, 1850-1920", {"rest_of_name": "Ann", "dates": "1850-1920"}, True),
        ({"qualifier": "Wife"}, "Reid (Weaver)", {"qualifier": "Weaver"}, True),
        ({"name_order": "direct"}, "Ann Gow Reid", {"rest_of_name": "Ann Gow"}, True),
        ({"born": True}, "Reid, Ann (1850)", {"rest_of_name": "Ann"}, True),
        ({"born": True}, "Reid, Ann", {"rest_of_name": "Ann"}, False),
        ({"born": True, "dates": "1850-"}, "Reid, Ann", {"rest_of_name": "Ann"}, False),
    ],
)
def test_a_name_is_divided_so_that_the_server_makes_the_same_one(name, text, parts, is_generated):
    agent = person("Reid", "John", **name)
    agent["dates_of_existence"] = BORN * name.get("born", 0)
    [stored] = derived(agent)["names"]
    rename(stored, text, agent)
    keys = ("rest_of_name", "prefix", "dates", "qualifier")
    assert {key: stored[key] for key in keys if key in stored} == parts
    assert (derived(agent)["title"], stored["sort_name_auto_generate"]) == (text, is_generated)


@pytest.mark.parametrize("ending", [". Loft, 1900-1950 (Fife)", ". Loft (Fife) (1900-1950)"])
def test_a_name_keeps_its_additions_however_the_server_joins_them(ending):
    additions = {"subordinate_name_1": "Loft", "dates": "1900-1950", "qualifier": "Fife"}
    name = {"jsonmodel_type": "name_corporate_entity", "sort_name_auto_generate": True, **additions}
    before = name | {"primary_name": "Ladies’ Guild", "sort_name": f"Ladies’ Guild{ending}"}
    rename(before, f"Guild{ending}", {})
    assert before == name | {"primary_name": "Guild", "sort_name": f"Guild{ending}"}


@pytest.mark.parametrize(
    ("text", "types", "guessed"),
    [
        ("Fyfe -- Diaries", ["geographic", "genre_form"], []),
        ("Fyfe -- History -- Diaries", ["geographic", "topical", "genre_form"], ["History"]),
        ("Fyfe -- Journals -- Women", ["geographic", "genre_form", "topical"], ["Women"]),
        ("Diaries", ["genre_form"], []),
    ],
)
def test_a_reworded_term_keeps_its_type_and_a_new_one_is_named(text, types, guessed):
    record = subject(("Fife", "geographic"), ("Diaries", "genre_form"))
    assert reword_subject(record, text) == guessed
    assert [term["term_type"] for term in record["terms"]] == types


@pytest.mark.usefixtures("linked")
class TestSending:
    def test_a_replaced_subject_is_saved_once_and_an_undo_restores_its_authority(
        self, aspace, client_as, archivist, fetch, preview, send
    ):
        client, before = client_as(archivist), copy.deepcopy(aspace.records[SUBJECT])
        action = support.act(client, "change", "Spinsters -- Fife", new="Single women -- Fife")
        transfer = preview()
        assert "3 records share this subject" in client.get(transfer.get_absolute_url()).text
        assert (send(transfer), aspace.saved) == (["sent", "sent"], [SUBJECT])
        saved = aspace.records[SUBJECT]
        assert [term["term_type"] for term in saved["terms"]] == ["topical", "geographic"]
        assert (saved["title"], saved["source"], "authority_id" in saved) == (
            "Single women -- Fife",
            "local",
            False,
        )
        # The other fonds' change has arrived with it.
        assert (to_send(), fetch()["conflicts"], to_send()) == (1, 0, 0)
        support.undo(client, action)
        assert send(preview()) == ["sent", "sent"]
        assert {
            key: aspace.records[SUBJECT][key] for key in ("title", "source", "authority_id")
        } == {key: before[key] for key in ("title", "source", "authority_id")}

    def test_an_agents_name_and_biography_are_sent_from_its_own_unit(
        self, aspace, archivist, change, fetch, preview, send
    ):
        unit = unit_titled("Reid, Mrs")
        rewrite(unit.fields.get(element="title"), "Reid, Ann", archivist)
        change("A weaver’s wife", "A weaver")
        add_field(unit, "context_note", "Named from her will", author=archivist, reason="Care")
        transfer = preview(unit.fonds)
        assert set(transfer.entries.values_list("shared_by", flat=True)) == {2}
        assert (send(transfer), aspace.saved) == (["sent"] * 3, [AGENT])
        agent = aspace.records[AGENT]
        texts = [note["subnotes"][0]["content"] for note in agent["notes"]]
        assert (agent["title"], texts) == ("Reid, Ann", ["A weaver", "Named from her will"])
        assert (fetch()["conflicts"], to_send(), unit.fields.count()) == (0, 0, 3)
        assert Field.objects.filter(current__text="Reid, Ann -- Diaries").exists()

    @pytest.mark.one_database
    @pytest.mark.parametrize(("theirs", "outcome"), [("Mrs", "sent"), ("Annie", "conflict")])
    def test_a_colleagues_save_is_never_overwritten(
        self, aspace, change, preview, send, theirs, outcome
    ):
        def save_first(request):
            if request.method == "POST" and request.path == AGENT:
                aspace.intercept = None
                aspace.edit(AGENT, **person("Reid", theirs, publish=False) | {"lock_version": 9})
            return aspace.answer(request)

        change("Reid, Mrs -- Diaries", "Reid, Ann -- Diaries")
        transfer, aspace.intercept = preview(), save_first
        assert (send(transfer), aspace.records[AGENT]["publish"]) == ([outcome], False)
        assert aspace.records[AGENT]["title"] == (
            "Reid, Ann" if outcome == "sent" else "Reid, Annie"
        )

    def test_what_a_shared_record_cannot_take_is_left_to_do_by_hand(
        self, aspace, archivist, change, preview, send
    ):
        aspace.put("/subjects/2", subject("Women", ("Fife", "geographic"), source="local"))
        first, second = Field.objects.filter(
            identifier=SUBJECT, unit__fonds__title="Reid papers"
        ).order_by("pk")
        rewrite(first, "Women -- Fife", archivist)
        rewrite(second, "Weavers -- Fife", archivist)
        change("Mrs -- Diaries", "Mrs -- Journals")
        assert (send(transfer := preview()), aspace.saved) == (["by_hand"] * 3, [])
        reasons = " ".join(transfer.entries.values_list("explanation", flat=True))
        assert all(words in reasons for words in ("Merge the two", "other wording", "subdivisions"))

    @pytest.mark.one_database
    def test_an_account_that_may_not_change_agents_sends_the_rest(
        self, aspace, change, preview, send
    ):
        aspace.may_save = "/repositories/2/"
        change("Reid, Mrs -- Diaries", "Reid, Ann -- Diaries")
        change("a spinster", "a weaver")
        assert sorted(send(transfer := preview())) == ["refused", "sent"]
        assert "no permission" in transfer.entries.get(uri=AGENT).explanation

    def test_a_shared_record_can_be_left_out_even_if_it_cannot_be_counted(
        self, aspace, client_as, archivist, change, preview, send
    ):
        aspace.intercept = lambda r: Response("{}", 500) if "search" in r.path else aspace.answer(r)
        change("Reid, Mrs -- Diaries", "Gow, Ann -- Diaries")
        change("a spinster", "a weaver")
        transfer, client = preview(), client_as(archivist)
        assert "could not be counted" in client.get(transfer.get_absolute_url()).text
        entry = transfer.entries.get(uri=AGENT)
        client.post(reverse("remote:done", args=[entry.pk]), {"leave_out": ""})
        assert (sorted(send(transfer)), aspace.saved) == (["by_hand", "sent"], [DIARY, RESOURCE])

    @pytest.mark.one_database
    @pytest.mark.parametrize("exists", [True, False])
    def test_added_and_removed_subjects_change_the_links(
        self, aspace, client_as, archivist, fetch, preview, send, exists
    ):
        def headings():
            return [
                aspace.records[link["ref"]]["title"] for link in aspace.records[DIARY]["subjects"]
            ]

        if exists:
            aspace.put("/subjects/2", subject("Weavers", ("Fife", "geographic")))
        client = client_as(archivist)
        added = support.act(client, "add", "Spinsters -- Fife", new="Weavers--Fife")
        support.act(client, "remove", "Spinsters -- Fife")
        assert (send(preview()), headings()) == (["sent"] * 4, ["Weavers -- Fife"])
        assert sum(uri.startswith("/subjects") for uri in aspace.records) == 2
        assert "_resolved" not in str(aspace.records)
        assert outcomes(other := preview(Fonds.objects.get(title="Gow papers"))) == ["ready"] * 2
        assert (send(other), to_send()) == (["sent"] * 2, 0)
        support.undo(client, added)
        assert (send(preview()), headings()) == (["sent"] * 2, [])
