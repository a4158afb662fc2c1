import pytest
from django.urls import reverse

from catalog_review.catalog.models import Field, Unit
from catalog_review.catalog.privacy import restrict
from catalog_review.catalog.revisions import revise
from catalog_review.core.errors import Refused
from catalog_review.flagging.guidelines.examples import add_example, examples_on
from catalog_review.flagging.guidelines.models import Example, Readership
from catalog_review.flagging.guidelines.readership import choose_readership
from catalog_review.flagging.review.decisions import add_flag, add_note, decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.rewording import Change, revise_fields
from catalog_review.flagging.review.undoing import undo
from tests.factories import field_with, make_fonds

FILLER = "The ledger lists cargoes and tides. " * 30
BEFORE = f"{FILLER}Signed by Mrs Osric Quill <b>."
PAGE = "/guide/pages/husbands-name/"


@pytest.fixture
def flag(archivist):
    make_fonds(children=[{"title": "Ledger", "scope": BEFORE}])
    words = "Mrs Osric Quill"
    return add_flag(
        field_with(BEFORE), words, "Omission", kind="husbands-name", author=archivist
    ).flag


@pytest.fixture
def revised(flag, archivist):
    text = "Revised. " + BEFORE.replace("Mrs Osric", "Zillah")
    revise_fields([Change(flag.field_id, flag.revision_id, text)], Act(archivist, "Team note"))
    return flag.decisions.get()


def shown():
    return examples_on(["husbands-name"])["husbands-name"]


def found(client, query):
    return [match.page.slug for match in client.get("/guide/", {"q": query}).context["matches"]]


def test_one_click_shows_before_and_after_without_the_teams_note(
    revised, client_as, archivist, volunteer
):
    add = reverse("guidelines:add_example", args=[revised.pk])
    assert client_as(volunteer).post(add).status_code == 403
    client = client_as(archivist)
    assert client.post(add).url == client.post(add).url
    page = client_as(volunteer).get(PAGE).text
    assert "Mrs Osric Quill</mark> &lt;b&gt;" in page and "Zillah</mark> Quill" in page
    assert "Team note" not in page and FILLER not in page

    example = Example.objects.get()
    client.post(reverse("guidelines:explain_example", args=[example.pk]), {"explanation": "Found."})
    assert "Found." in client_as(volunteer).get("/guide/whole/").text
    assert found(client, "osric zillah found") == ["husbands-name"]
    assert found(client, 'osric "team note"') == found(client, "osric hl") == []
    client.post(reverse("guidelines:remove_example", args=[example.pk]))
    assert not shown()


def restrict_the_new_wording(decision, manager):
    result = decision.result
    revise(result.field, "Ledger.", based_on=result.pk, author=manager, reason="Private")
    restrict(result, manager=manager)


@pytest.mark.parametrize(
    "hide",
    [
        lambda decision, manager: restrict(decision.revision, manager=manager),
        restrict_the_new_wording,
        lambda *_: Field.objects.update(internal=True),
        lambda *_: Field.objects.update(withdrawn=True),
        lambda *_: Unit.objects.update(internal=True),
        lambda *_: Unit.objects.update(draft=True),
        lambda *_: Unit.objects.update(withdrawn=True),
    ],
)
def test_hidden_text_leaves_the_guide_and_cannot_be_added(hide, revised, manager, client_as):
    add_example(revised, author=manager)
    assert shown()
    hide(revised, manager)
    for path in (PAGE, "/guide/whole/"):
        assert "Quill" not in client_as(manager).get(path).text
    assert found(client_as(manager), "quill") == []
    Example.objects.all().delete()
    with pytest.raises(Refused, match="cannot be an example"):
        add_example(revised, author=manager)


def test_an_example_lasts_as_long_as_its_decision_stands(flag, archivist):
    decide([flag.pk], "research", Act(archivist))
    with pytest.raises(Refused, match="final decision"):
        add_example(flag.decisions.get(), author=archivist)
    add_note([flag.pk], "context", "Her signature.", Act(archivist))
    example = add_example(flag.decisions.latest("pk"), author=archivist)
    second_thoughts = decide([flag.pk], "dismissed", Act(archivist))
    assert not shown()
    undo(second_thoughts.batch, author=archivist)
    assert [one.example for one in shown()] == [example]
    assert add_example(flag.decisions.latest("pk"), author=archivist) == example


def test_readers_with_no_account_see_examples_only_if_a_manager_says_so(
    revised, client, archivist, manager
):
    add_example(revised, author=archivist)
    for readership, expected in ((Readership.PAGES, False), (Readership.PAGES_AND_EXAMPLES, True)):
        choose_readership(readership, manager=manager)
        assert bool(found(client, "zillah")) == expected
        for path in (PAGE, "/guide/whole/"):
            page = client.get(path).text
            assert ("Zillah" in page) == expected
            assert archivist.name not in page and "Team note" not in page
