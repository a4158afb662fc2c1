import pytest
from django.urls import reverse

from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.people import editing
from catalog_review.flagging.people.adding import add_mentions, add_person, find_words
from catalog_review.flagging.people.models import Naming, Person
from catalog_review.flagging.people.notes import queue_notes
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.teamwork import add_comment
from catalog_review.flagging.review.undoing import undo
from tests.factories import field_with, make_fonds, run_jobs
from tests.people.support import person_named, research, reword, texts_of

SALE, LIST = "Bill of sale for Hannah", "List of the enslaved: Hannah, Prince and old Hannah"


def tokens(words, user):
    return [found.token for found in find_words(words, user).found]


def test_one_hannah_is_gathered_across_fonds_and_stays_apart_from_another(client_as, archivist):
    make_fonds("Estate", [LIST])
    make_fonds("Court", [SALE])
    run_jobs()
    client, address = client_as(archivist), reverse("people:add") + "?words=hannah"
    first, _, sold = (found.token for found in client.get(address).context["findings"].found)
    sent = {"place": [first, sold], "naming": Naming.ONE_NAME, "enslaved": "on"}
    client.post(address, sent)
    assert "revised or filed" in client.post(address, sent).text
    run_jobs()
    listed = client.get(reverse("people:index"), {"enslaved": "on"}).context["entries"]
    (hannah,) = (entry.person for entry in listed)
    assert (hannah.name, texts_of(hannah)) == ("Hannah", [SALE, LIST])
    reword(SALE, f"{SALE}, 1790", archivist)
    assert texts_of(hannah) == [f"{SALE}, 1790", LIST]


def test_a_missed_mention_joins_a_person_and_outlives_reading_again(archivist):
    make_fonds(children=["Letter from Mrs John Orde"], note="Kept by the grocer's better half")
    run_jobs()
    person, place = person_named("Mrs John Orde"), tokens("better half", archivist)
    assert add_mentions(person.pk, "better half", place, archivist) == 1
    run_jobs()
    assert len(texts_of(person)) == 2
    with pytest.raises(Refused, match="revised or filed"):
        add_mentions(person.pk, "better half", place, archivist)


def test_a_colleagues_revision_is_not_overruled(archivist):
    make_fonds(children=[SALE])
    run_jobs()
    places = tokens("Hannah", archivist)
    reword(SALE, f"Copy of a {SALE}", archivist)
    for ticked, message in ((places, "revised or filed"), ([], "at least one"), (["²."], "filed")):
        with pytest.raises(Refused, match=message):
            add_person("Hannah", ticked, Naming.ONE_NAME, archivist)
    assert not Person.objects.filter(worked_on=True).exists()


def test_notes_from_the_queue_reach_the_person_whom_they_concern(client_as, archivist):
    letter = "Letter from Mrs John Orde to Mrs Hugh Vane"
    make_fonds(children=[letter, "Diary of Mrs Orde"])
    run_jobs()

    def needs_research(words, note):
        flags = Flag.objects.filter(matched=words).values_list("pk", flat=True)
        return decide(list(flags), Status.RESEARCH, Act(archivist, note))

    undo(needs_research("Mrs John Orde", "A slip").batch, author=archivist)
    needs_research("Mrs John Orde", "Try the <census>")
    needs_research("Mrs Hugh Vane", "Ask the donor")
    field = field_with(letter)
    add_comment(field, "Postmarked Leith", author=archivist, based_on=field.current_id)
    orde = person_named("Mrs John Orde")
    editing.merge(orde.pk, [person_named("Mrs Orde").pk], archivist)
    assert [note.text for note in queue_notes(orde, archivist)] == [
        "Postmarked Leith",
        "Try the <census>",
    ]
    assert "Try the &lt;census&gt;" in client_as(archivist).get(orde.get_absolute_url()).text


@pytest.mark.parametrize("link", ["javascript:alert(1)", "ftp://example.org/1", "example.org"])
def test_an_authority_link_is_a_web_address(archivist, link):
    make_fonds(children=["Letter from Mrs John Orde"])
    run_jobs()
    with pytest.raises(Refused, match="web address"):
        research(person_named("Mrs John Orde"), archivist, "Ida Orde", authority=link)
