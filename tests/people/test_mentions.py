import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from catalog_review.catalog.indexing import units_changed
from catalog_review.catalog.models import Unit
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import Job, State
from catalog_review.core.jobs.queue import enqueue_for_units
from catalog_review.core.jobs.runner import run_due
from catalog_review.flagging.analysis.models import Analysis
from catalog_review.flagging.people import editing
from catalog_review.flagging.people.models import Mention, Naming, Person, ResearchOutcome
from catalog_review.flagging.people.queries import researched_genders
from catalog_review.transfer.exchange.importing.intake import import_files
from classifiers.codes import NAME_CODES
from tests.factories import make_fonds, run_jobs, unit_titled
from tests.people.support import person_named, research, reword, texts_of, worklist

pytestmark = pytest.mark.django_db

LETTER, DIARY = "Letter from Mrs Orde", "Diary kept by Mrs Orde"
COUPLES = "Letters from John Orde and his wife. Letters from Peter Wilson and his wife."


def read_everything_again():
    with transaction.atomic():
        units_changed(Unit.objects.values_list("pk", flat=True))
    run_jobs()


def test_grouping_is_cautious():
    both = ["Letter from Mrs John Smith", "Letter from John Smith", LETTER]
    make_fonds("First", [*both, DIARY, "Portrait of John Smith and his wife"])
    make_fonds("Second", [*both, "Portrait of John Smith and his wife"])
    assert worklist() == [
        ("John Smith", 4),
        ("Mrs John Smith", 2),
        ("Mrs Orde", 1),
        ("Mrs Orde", 2),
        ("his wife", 1),
        ("his wife", 1),
    ]
    assert person_named("Mrs John Smith").naming == Naming.HUSBANDS_NAME


def test_gathering_again_changes_nothing(archivist):
    make_fonds(children=[LETTER, DIARY], scope=COUPLES)
    run_jobs()
    research(person_named("Mrs Orde"), archivist)
    before = list(Mention.objects.values()), list(Person.objects.order_by("pk").values())
    read_everything_again()
    assert (list(Mention.objects.values()), list(Person.objects.order_by("pk").values())) == before


def test_someone_whom_nobody_worked_on_goes_with_their_words(archivist):
    make_fonds(children=[LETTER, DIARY])
    run_jobs()
    reword(LETTER, "Letter from a tenant", archivist)
    assert worklist() == [("Mrs Orde", 1)]
    Unit.objects.filter(title=DIARY).update(withdrawn=True)
    read_everything_again()
    assert worklist() == []


def test_merges_splits_and_research_survive_a_model_that_sees_no_names(archivist):
    make_fonds(children=[LETTER, DIARY, "Letter from Mrs John Orde", "Letter from Peter Wilson"])
    run_jobs()
    orde = person_named("Mrs Orde")
    editing.split(orde.pk, [orde.mentions.get(revision__text=DIARY).pk], archivist)
    wife = research(person_named("Mrs John Orde"), archivist, "Anne Orde")
    editing.merge(wife.pk, [orde.pk], archivist)
    for analysis in Analysis.objects.all():
        analysis.packed_spans = []
        analysis.save()
    read_everything_again()
    assert worklist() == [("Mrs John Orde", 2), ("Mrs Orde", 1)]
    assert person_named("Mrs John Orde").researched_name == "Anne Orde"
    assert texts_of(person_named("Mrs Orde")) == [DIARY]


def test_a_model_that_draws_the_name_differently_adds_nobody(archivist):
    make_fonds(children=["Letter from Mrs John Orde"])
    run_jobs()
    research(person_named("Mrs John Orde"), archivist)
    analysis = Mention.objects.get().field.assessment.analysis
    name = next(span for span in analysis.packed_spans if span[0] in NAME_CODES)
    analysis.packed_spans = [[name[0], name[1] + len("Mrs "), *name[2:]]]
    analysis.save()
    read_everything_again()
    assert worklist() == [("Mrs John Orde", 1)]


@pytest.mark.parametrize(
    "new", ["A long diary, once kept by Mrs Orde", "Mrs Orde: her diary, kept by day"]
)
def test_a_split_survives_a_revision(archivist, new):
    make_fonds(children=[LETTER, DIARY])
    run_jobs()
    orde = person_named("Mrs Orde")
    other = editing.split(orde.pk, [orde.mentions.get(revision__text=DIARY).pk], archivist)
    reword(DIARY, new, archivist)
    assert (texts_of(orde), texts_of(other)) == ([LETTER], [new])


@pytest.mark.parametrize("name", ["Mrs Anne Orde", "Anne Vane"])
def test_a_fuller_name_typed_by_hand_stays_with_the_person(archivist, name):
    make_fonds(children=[LETTER])
    run_jobs()
    research(person_named("Mrs Orde"), archivist, "Anne Vane")
    reword(LETTER, f"Letter from {name}", archivist)
    assert worklist() == [("Mrs Orde", 1)]
    reword(f"Letter from {name}", LETTER, archivist)
    assert list(Mention.objects.order_by("pk").values_list("wording", "current")) == [
        ("Mrs Orde", True),
        (name, False),
    ]


def test_research_on_one_wife_never_slides_to_another(archivist):
    make_fonds(scope=COUPLES)
    run_jobs()
    first = research(Person.objects.get(name="his wife", surname="orde"), archivist)
    reword(COUPLES, "Letters from Peter Wilson and his wife.", archivist)
    assert texts_of(first) == []
    reword("Letters from Peter Wilson and his wife.", COUPLES, archivist)
    assert first.mentions.get(current=True).start == COUPLES.index("his wife")


def test_work_survives_a_reimport_and_new_mentions_follow_a_merge(archivist):
    def upload(*titles):
        rows = "".join(f"BX/{len(title)},{title}\n" for title in titles)
        import_files([("box.csv", io.BytesIO(f"Reference,Title\n{rows}".encode()))], archivist)
        run_jobs()

    upload(LETTER, "Letter from Mrs John Orde")
    wife = research(person_named("Mrs John Orde"), archivist, "Anne Orde")
    editing.merge(wife.pk, [person_named("Mrs Orde").pk], archivist)
    upload(DIARY, LETTER, "Letter from Mrs John Orde")
    assert worklist() == [("Mrs John Orde", 3)]
    assert person_named("Mrs John Orde").outcome == ResearchOutcome.NAMED


def test_separating_gives_back_mentions_and_research(archivist):
    make_fonds(children=[LETTER, DIARY, "Letter from Mrs John Orde"])
    before = worklist()
    wife, orde = person_named("Mrs John Orde"), person_named("Mrs Orde")
    research(orde, archivist, "Anne Orde", gender="women")
    editing.merge(wife.pk, [orde.pk], archivist)
    assert person_named("Mrs John Orde").researched_name == "Anne Orde"
    assert len(researched_genders()) == 3
    editing.unmerge(wife.pk, orde.pk, archivist)
    assert worklist() == before
    assert person_named("Mrs John Orde").outcome == ResearchOutcome.OPEN
    assert researched_genders() == {unit_titled(t).pk: {"women"} for t in (LETTER, DIARY)}


def test_doubtful_work_is_refused(archivist):
    make_fonds(children=[LETTER, "Letter from Mrs John Orde"])
    run_jobs()
    wife = research(person_named("Mrs John Orde"), archivist, "Anne Orde")
    orde = research(person_named("Mrs Orde"), archivist, "Jane Orde")
    with pytest.raises(Refused, match="different names"):
        editing.merge(wife.pk, [orde.pk], archivist)
    with pytest.raises(Refused, match="Give the source"):
        research(wife, archivist, "Anne Orde", source=" ")
    with pytest.raises(Refused, match="where you looked"):
        research(wife, archivist, source="")
    with pytest.raises(Refused, match="at least one mention"):
        editing.split(wife.pk, [wife.mentions.get().pk], archivist)
    with pytest.raises(Refused, match="has changed"):
        editing.split(wife.pk, [orde.mentions.get().pk], archivist)


@pytest.mark.django_db(transaction=True)
def test_two_workers_on_the_same_units_count_each_mention_once():
    make_fonds(children=[f"{LETTER}, {year}" for year in range(1900, 1930)])
    run_due(kind="analysis.classify")
    for _ in range(5):
        enqueue_for_units("people.gather", Unit.objects.values_list("pk", flat=True))

    def worker():
        run_due(kind="people.gather")
        connection.close()

    with ThreadPoolExecutor() as pool:
        for finished in [pool.submit(worker), pool.submit(worker)]:
            finished.result()
    assert set(Job.objects.filter(kind="people.gather").values_list("state")) == {(State.DONE,)}
    assert (worklist(), Mention.objects.count()) == ([("Mrs Orde", 30)], 30)
