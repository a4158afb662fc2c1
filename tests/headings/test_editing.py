import pytest
from django.urls import reverse

from catalog_review.catalog.models import Attribution, Revision
from catalog_review.catalog.privacy import restrict
from catalog_review.core.jobs.queue import enqueue
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.headings import planning
from catalog_review.flagging.headings.models import Heading
from catalog_review.flagging.headings.progress import ChangedHeading, changed_headings
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.terms.editing import import_terms, tidy
from catalog_review.flagging.terms.models import Term
from catalog_review.flagging.terms.starter import install_starter_list
from tests.exchange import helpers
from tests.exchange.helpers import C, ead, rewrite
from tests.factories import field_with, run_jobs, unit_titled

from .support import (
    ENSLAVED,
    access_points,
    act,
    form_of,
    listed,
    load,
    preview,
    send,
    settle,
    standing,
    subject,
    undo,
)

CATALOGUE = ead(
    C("Ledger", more=access_points(subject("Slaves.", 'source="fast" authfilenumber="fst1"'))),
    C("Deed", more=access_points(subject("Slaves--Virginia"), "<geogname>Virginia</geogname>")),
    C("List", more=access_points(subject("slaves"), subject("Enslaved persons"))),
    C("Memo", more='<controlaccess audience="internal"><subject>Mills</subject></controlaccess>'),
)


@pytest.fixture
def before(db):
    import_terms("House list", [tidy(Term(wording="slaves", category="Slavery"))], None)
    load(CATALOGUE)
    return standing(), listed()


def test_the_list_counts_uses_and_puts_flagged_headings_first(client, before):
    def shown(**asked):
        rows = client.get(reverse("headings:index"), asked).context["rows"]
        return [(str(row.heading).lower().strip("."), row.heading.uses) for row in rows]

    assert shown()[:3] == [("slaves", 2), ("slaves--virginia", 1), ("enslaved persons", 1)]
    assert shown(words="virg") == [("slaves--virginia", 1), ("virginia", 1)]
    assert shown(words="virg", type="place") == [("virginia", 1)]
    assert shown(unit=unit_titled("Memo").pk) == [("mills", 1)]
    field_id = field_with("Slaves--Virginia").pk
    address = reverse("headings:of_field", args=[field_id])
    assert address in client.get(reverse("review:field", args=[field_id])).text
    link = client.get(address)
    assert client.get(link.url).context["sent"]["new"] == "Enslaved persons"


def test_a_change_is_one_action_that_decides_flags_and_can_be_undone(client, before):
    sent = form_of(preview(client, "change", "Slaves", new="Enslaved persons"))
    assert standing() == before[0]
    action = send(client, sent).context["receipt"].action
    assert send(client, sent).context["receipt"].action == action

    assert standing() == [
        ("Enslaved persons", "subject", "lcsh", ""),
        ("Enslaved persons--Virginia", "subject", "lcsh", ""),
        ("Enslaved persons.", "subject", "lcsh", ENSLAVED),
        ("Mills", "subject", "", ""),
        ("Virginia", "place", "", ""),
    ]
    assert {flag.status for flag in Flag.objects.all()} == {"revised"}
    assert not Heading.objects.filter(flags__gt=0) and "Slaves--Virginia" not in listed()
    assert Revision.objects.filter(text="Slaves.").exists()
    assert changed_headings() == [
        ChangedHeading("Slaves--Virginia", "Enslaved persons--Virginia", 1),
        ChangedHeading("Slaves.", "Enslaved persons.", 1),
        ChangedHeading("slaves", "", 1),
    ]

    undo(client, action)
    settle()
    assert standing() == before[0] and changed_headings() == []
    assert sorted(listed().values()) == sorted(before[1].values())
    assert send(client, sent).status_code == 400
    assert act(client, "change", "Slaves", new="Enslaved persons").revision_count == 3


def test_a_colleagues_edit_stops_the_action(client, manager, before):
    sent = form_of(preview(client, "change", "Slaves", new="Enslaved persons"))
    rewrite("Slaves--Virginia", "Slaves--Ohio", manager)
    again = send(client, sent)
    assert again.status_code == 409 and field_with("Slaves.")
    assert send(client, form_of(again)).context["receipt"].action.revision_count == 2


@pytest.mark.one_database
def test_new_words_never_keep_the_old_uri(client, archivist, before):
    act(client, "change", "Slaves", new="Bonded people", longer="", unit=unit_titled("Ledger").pk)
    assert ("Bonded people.", "subject", "", "") in standing() and field_with("slaves")
    rewrite("slaves", "Captives", archivist)
    assert ("Captives", "subject", "", "") in standing()


@pytest.mark.one_database
def test_a_longer_heading_is_offered_its_known_change(client, before):
    page = client.get(reverse("headings:heading"), {"words": "Slaves--Virginia"})
    assert "?words=Virginia" in page.text
    act(client, "change", "Slaves--Virginia", new=page.context["sent"]["new"])
    assert ("Enslaved persons--Virginia", "subject", "lcsh", "") in standing()


def test_a_known_change_from_the_queue_gets_its_authority(archivist, before):
    rewrite("Slaves.", "Enslaved persons.", archivist)
    settle()
    assert ("Enslaved persons.", "subject", "lcsh", ENSLAVED) in standing()


def test_a_heading_is_added_beside_another_and_answers_its_flags(client, before):
    action = act(client, "add", "Slaves", new="Plantation life", source="LCSH")
    assert listed()["Plantation life"] == (3, 0) and listed()["Slaves--Virginia"] == (1, 0)
    assert {flag.status for flag in Flag.objects.all()} == {"context"}
    assert preview(client, "add", "Slaves", new="plantation life.").status_code == 400
    undo(client, action)
    assert (standing(), listed()) == before


def test_what_is_not_public_stays_out_of_reports(client, manager, before):
    act(client, "add", "Mills", new="Strikes")
    assert field_with("Strikes").internal
    act(client, "remove", "Virginia", longer="")
    assert changed_headings() == [ChangedHeading("Virginia", "", 1)]
    assert changed_headings(fonds=[]) == []
    restrict(Revision.objects.get(text="Virginia"), manager=manager)
    assert changed_headings() == []


@pytest.mark.one_database
def test_a_heading_is_added_to_one_unit(client, before):
    values = {"new": "Gow, Ann", "type": "person", "unit": unit_titled("Memo").pk}
    act(client, "add", uri="http://viaf.org/viaf/1", **values)
    assert ("Gow, Ann", "person", "viaf", "http://viaf.org/viaf/1") in standing()
    assert preview(client, "add", **values).status_code == 400


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"new": "Mills; Looms"}, "Give one heading"),
        ({"new": "Mills--"}, "no words before or after"),
        ({"new": "x" * 601}, "at most 600"),
        ({"new": "Mi\x01lls"}, "control character"),
        ({"new": "Looms", "source": "my own list"}, "not a code"),
        ({"new": "Looms", "uri": "see the card"}, "no spaces"),
        ({"new": "Looms", "note": " "}, "Give a reason"),
        ({"new": "Mills"}, "would change no heading"),
    ],
)
@pytest.mark.one_database
def test_what_no_catalogue_could_hold_is_refused(client, values, cause):
    load(ead(more=access_points(subject("Mills"))))
    assert cause in preview(client, "change", "Mills", **values).text


@pytest.mark.one_database
def test_all_known_changes_are_made_at_once_but_not_against_a_decision(client, archivist):
    install_starter_list()
    headings = ("Illegal aliens--Texas", "Blacks", "Aliens", "Gypsies")
    load(ead(more=access_points(*map(subject, headings))))
    flag = field_with("Illegal aliens--Texas").flags.get(matched="Illegal aliens")
    assert flag.queued and flag.suggestion == "Noncitizens"
    decide([flag.pk for flag in field_with("Aliens").flags.all()], "dismissed", Act(archivist))
    send(client, form_of(client.get(reverse("headings:outdated"))))
    assert [text for text, *_ in standing()] == [
        *("Aliens", "Black people", "Gypsies"),
        *("Illegal immigration--Texas", "Noncitizens--Texas"),
    ]


@pytest.mark.one_database
def test_more_uses_than_one_action_takes_are_left_for_the_next(client, before, monkeypatch):
    monkeypatch.setattr(planning, "MOST_USES", 2)
    done = send(client, form_of(preview(client, "remove", "Slaves")))
    assert "Repeat it for the rest" in done.text
    assert act(client, "remove", "Slaves").revision_count == 1


@pytest.mark.one_database
def test_an_earlier_import_gains_its_headings_without_a_new_upload(archivist, client):
    parts = "<subject source='lcsh'><part>{}</part><part>Fife</part></subject>"
    markup = access_points(parts.format("Mills"), parts.format("Looms"))
    # As earlier releases read it.
    old = markup.replace("</part><part>", " ")
    helpers.load(ead(more=markup), "other.xml")
    stored = field_with("Mills -- Fife").unit.fonds.source.file
    helpers.load(ead(more=old, title="Gow papers", code="MS 2", eadid="ms2"))
    source = field_with("Mills Fife").unit.fonds.source
    source.file = stored
    source.save()
    Attribution.objects.all().delete()
    revised = rewrite("Looms Fife", "Weaving Fife", archivist).field

    enqueue("exchange.read_again")
    run_jobs()

    assert listed() == {"Mills -- Fife": (2, 0), "Looms -- Fife": (1, 0), "Weaving Fife": (1, 0)}
    assert Heading.objects.get(uses=2).sources == ["lcsh"] and not hasattr(revised, "conflict")
