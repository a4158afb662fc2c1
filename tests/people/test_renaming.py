import pytest
from django.urls import reverse

from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.people.renaming import Style, give_name, proposals
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.undoing import undo
from tests.factories import make_fonds, run_jobs
from tests.people.support import person_named, research, reword, texts_of

TITLES = ["Diary of Mrs John Orde", "Letter from Mrs John Orde"]


@pytest.mark.parametrize(
    ("old", "name", "new"),
    [
        ("To Mrs Orde, from Mrs Orde", "Mrs Orde", "To {0} (Mrs Orde), from {0} (Mrs Orde)"),
        ("Letter on Mrs Orde's will", "Mrs Orde", "Letter on {0}'s (Mrs Orde) will"),
        ("To Mr and Mrs John Orde", "Mrs John Orde", "To Mr and Mrs John Orde [{0}]"),
        (
            "Letters of John Orde and his wife",
            "his wife",
            "Letters of John Orde and his wife [{0}]",
        ),
        ("Sale of Mrs Jones' books", "Mrs Jones", "Sale of Mrs Jones' [{0}] books"),
        ('Marked "given to Mrs Orde"', "Mrs Orde", 'Marked "given to Mrs Orde [{0}]"'),
        ("Orde, Mrs John", "Orde, Mrs John", "Orde, Mrs John [{0}]"),
    ],
)
def test_the_old_form_stays_beside_the_name(archivist, old, name, new):
    make_fonds(children=[old])
    run_jobs()
    person = research(person_named(name), archivist, "Anne Vane")
    (proposal,) = proposals(person, Style.NAME_FIRST)
    assert proposal.text == new.format("Anne Vane")
    give_name(person, Style.NAME_FIRST, [proposal.token], Act(archivist, "Named"))
    run_jobs()
    assert set(texts_of(person)) == {proposal.text}
    assert not proposals(person, Style.NAME_FIRST)


@pytest.fixture
def anne(archivist):
    make_fonds(children=TITLES)
    run_jobs()
    return research(person_named("Mrs John Orde"), archivist, "Anne Orde")


def test_one_action_settles_the_flags_and_one_undo_takes_it_back(anne, archivist):
    tokens = [proposal.token for proposal in proposals(anne, Style.WORDING_FIRST)]
    act = Act(archivist, "Named")
    action = give_name(anne, Style.WORDING_FIRST, tokens, act)
    run_jobs()
    assert give_name(anne, Style.WORDING_FIRST, tokens, act) == action
    assert texts_of(anne) == [f"{title} [Anne Orde]" for title in TITLES]
    statuses = Flag.objects.filter(kind="husbands-name").values_list("status", flat=True)
    assert set(statuses.all()) == {Status.REVISED}
    undo(action.batch, author=archivist)
    run_jobs()
    assert texts_of(anne) == TITLES
    assert set(statuses.all()) == {Status.OPEN}


def test_only_what_was_previewed_is_saved(anne, archivist):
    tokens = [proposal.token for proposal in proposals(anne, Style.NAME_FIRST)]
    reword(TITLES[0], "Journal of Mrs John Orde", archivist)
    with pytest.raises(Refused, match="changed after this preview"):
        give_name(anne, Style.NAME_FIRST, tokens, Act(archivist, "Named"))
    assert (
        give_name(anne, Style.NAME_FIRST, tokens[1:], Act(archivist, "Named")).revision_count == 1
    )


def test_a_description_that_explains_the_old_form_starts_unticked(client_as, anne, archivist):
    reword(TITLES[0], "Diary of Anne Orde, who signed herself Mrs John Orde", archivist)
    page = client_as(archivist).get(reverse("people:give_name", args=[anne.pk]))
    assert [proposal.has_name_elsewhere for proposal in page.context["proposals"]] == [True, False]
    assert page.text.count(" checked") == 1


@pytest.mark.parametrize("style", Style.values)
@pytest.mark.parametrize("wrong", ["Ann Vane", "Vane", "Anne Vane Hale"])
@pytest.mark.parametrize("old", ["Letter on Mrs John Orde's will", "To Mr and Mrs John Orde"])
def test_a_corrected_name_takes_the_place_of_the_wrong_one(archivist, style, wrong, old):
    make_fonds(children=[old])
    run_jobs()
    person, texts = person_named("Mrs John Orde"), []
    for name in (wrong, "Anne Vane"):
        person = research(person, archivist, name)
        (proposal,) = proposals(person, style)
        give_name(person, style, [proposal.token], Act(archivist, "Named"))
        run_jobs()
        texts.append(proposal.text)
    assert texts[1] == texts[0].replace(wrong, "Anne Vane")
    assert not proposals(person, style)
