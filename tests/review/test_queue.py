import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from catalog_review.core.database import on_postgresql
from catalog_review.flagging.analysis.models import Flag, Status
from catalog_review.flagging.analysis.ranks import rank_range
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.review import queue as queue_module
from catalog_review.flagging.review import ranking
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.filters import QueueFilter, queue_url
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.queue import Queue
from catalog_review.flagging.review.ranking import Position
from catalog_review.flagging.review.teamwork import assign
from classifiers.contract import Priority
from tests.factories import make_fonds, run_jobs, unit_titled
from tests.review.support import flag_on, form_for, page_of, raise_flags, reword


def titles(client, **filters):
    return [row["field"].unit.title for row in client.get(queue_url(**filters)).context["rows"]]


def test_each_filter_narrows_the_queue(papers, client_as, archivist, colleague, manager):
    other = make_fonds("Orr papers", [{"title": "Series", "children": ["Miss Orr"]}])
    raise_flags()
    assign(other, archivist, by=manager)
    client = client_as(archivist)

    assert titles(client) == ["Letters", "Diary", "Minutes", "Miss Orr"]
    assert titles(client, fonds=other.pk) == titles(client, element="title") == ["Miss Orr"]
    assert titles(client, unit=unit_titled("Series").pk) == ["Miss Orr"]
    assert titles(client, unit=papers.unit_id) == ["Letters", "Diary", "Minutes"]
    assert titles(client, unit=papers.unit_id, fonds=other.pk) == []
    assert titles(client, code="Stereotype") == ["Diary"]
    assert titles(client, kind="gendered-job-title") == ["Minutes"]
    assert titles(client, phrase=flag_on("his wife").fingerprint) == ["Diary"]
    assert titles(client, written_to=1990) == ["Letters"]
    assert titles(client, written_from=1990) == ["Minutes"]
    assert titles(client, undated=1) == ["Diary", "Miss Orr"]
    assert titles(client, origin="person") == []

    decide([flag_on("chairman").pk], "referred", Act(colleague), colleague=archivist)
    decide([flag_on("Mrs Tom Ashby").pk], "confirmed", Act(colleague))
    assert titles(client) == ["Diary", "Miss Orr"]
    assert titles(client, mine=1) == ["Minutes", "Miss Orr"]
    assert titles(client, status="upheld") == ["Letters"]
    assert titles(client, status="pending") == ["Diary", "Minutes", "Miss Orr"]


@pytest.mark.parametrize("few", [1, 3000])
def test_paging_any_filter_gives_every_description_once_in_order(archivist, monkeypatch, few):
    monkeypatch.setattr(ranking, "FEW", few)
    monkeypatch.setattr(queue_module, "FLAGS_PER_STEP", 4)
    monkeypatch.setattr(queue_module, "FLAGS_PER_READ", 6)
    monkeypatch.setattr(queue_module, "MOST_COUNTED", 8)
    chance = random.Random(4)
    words = ["Mrs Tom Ashby", "his wife", "chairman", "Miss Orr"]
    for name in "AB":
        items = [
            {
                "title": ", ".join(chance.sample(words, 2)),
                "written_year": chance.choice([None, 1980]),
            }
            for _ in range(12)
        ]
        fonds = make_fonds(name, [{"title": f"Series {name}", "children": items[:6]}, *items[6:]])
    raise_flags()
    assign(fonds, archivist, by=archivist)
    for flag in Flag.objects.order_by("pk"):
        flag.status = chance.choice(["open", "open", *Status.values])
        flag.current, flag.priority = chance.random() < 0.8, chance.choice(list(Priority))
        flag.rank = rank_range(flag.priority, flag.priority)[0] + chance.randrange(2)
        flag.code = (
            chance.choice([flag.code, "Term: Slavery"]) if flag.code == "Omission" else flag.code
        )
        flag.save()
    project = Project.objects.create(name="Phase 1", topics=["Gender", "Slavery"])
    project.fonds.add(fonds)
    options = {"fonds": fonds.pk, "unit": unit_titled("Series B").pk, "code": "Omission"}
    options |= {"written_to": 1990, "mine": 1, "element": "title", "priority": "medium"}
    options |= {"project": project.pk, "topic": "Slavery"}
    drawn = [dict(chance.sample(sorted(options.items()), chance.randint(0, 3))) for _ in range(7)]

    for filters in [*drawn, {"project": project.pk}, {"project": project.pk, "topic": "Slavery"}]:
        asked = QueueFilter(archivist, filters | {"status": chance.choice(["pending", "all"])})
        listed, after, more = [], None, True
        while more:
            page, more = Queue(asked).page(7, after)
            listed += [entry.field_id for entry in page]
            after = Position.parse(str(page[-1].position)) if page else None

        in_order = asked.flags().order_by("rank", "pk").values_list("field", flat=True)
        assert listed == list(dict.fromkeys(in_order)), filters


@pytest.mark.parametrize(
    "query",
    [
        "status=lost",
        "fonds=x",
        "project=7",
        f"unit={10**30}",
        "after=nan_1",
        f"after=1_{10**30}",
        "phrase=1",
        "priority=off",
    ],
)
def test_a_filter_that_cannot_be_read_is_refused(client_as, archivist, query):
    assert client_as(archivist).get(f"/review/?{query}").status_code == 400


def test_a_flag_whose_words_went_undecided_leaves_the_queue(papers, client_as, archivist):
    Flag.objects.filter(matched="chairman").update(current=False)

    assert titles(client_as(archivist), status="all") == ["Letters", "Diary"]


def test_skipping_visits_each_phrase_and_then_ends(papers, client_as, archivist):
    client, address, seen = client_as(archivist), reverse("review:next"), []

    while "urls" in (context := client.get(address, follow=True).context):
        seen.append((context["flag"].matched, context["flag"].code))
        address = context["urls"]["next"]

    assert seen == [
        ("Mrs Tom Ashby", "Omission"),
        ("his wife", "Omission"),
        ("chairman", "Generalization"),
    ]


def test_unread_text_is_never_shown_as_clean(client_as, archivist):
    fonds = make_fonds("Lettres", scope="Lettres de la famille.", description_language="fre")
    client = client_as(archivist)
    assert "Not assessed yet" in client.get(fonds.unit.get_absolute_url()).text
    run_jobs()

    page = client.get(reverse("review:field", args=[fonds.unit.fields.first().pk])).text

    assert "English only" in page and "Nothing is flagged" not in page
    assert "English only" in client.get(fonds.unit.get_absolute_url()).text
    assert "<strong>not assessed</strong>" in client.get(queue_url(fonds=fonds.pk)).text


def test_pages_make_the_same_few_queries_however_much_there_is(papers, client_as, archivist):
    client, flag = client_as(archivist), flag_on("his wife")
    pages = {
        queue_url(): 12,
        queue_url(status="all"): 11,
        reverse("review:next"): 4,
        page_of(flag): 21,
        reverse("review:history", args=[flag.field_id]): 7,
        reverse("review:together"): 10,
        reverse("review:repeated"): 7,
        reverse("review:actions"): 5,
    }

    def counts():
        found = {}
        for address in pages:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code in (200, 302)
            found[address] = len(queries)
        return found

    def grow(number):
        make_fonds(f"More {number}", [{"title": "Miss Orr", "scope": "By his wife."}] * 15)
        reword(flag.field, f"Kept by pilot {number} and his wife.", archivist)
        raise_flags()
        decide([flag.pk], "postponed", Act(archivist))

    grow(1)
    before = counts()
    grow(2)
    grow(3)

    assert counts() == before == pages


def test_a_decision_makes_the_same_few_queries_however_much_there_is(papers, client_as, archivist):
    client, flag = client_as(archivist), flag_on("chairman")

    def queries_of(verdict):
        flag.refresh_from_db()
        address, form = reverse("review:decide", args=[flag.field_id]), form_for(flag)
        with CaptureQueriesContext(connection) as queries:
            sent = client.post(address, {**form, "verdict": verdict}, HTTP_X_REQUESTED_WITH="fetch")
        assert sent.status_code == 200
        return len(queries)

    before = queries_of("postponed")
    make_fonds("More", [{"title": "Miss Orr", "scope": "By the chairman."}] * 30)
    raise_flags()

    assert queries_of("research") == before == (19 if on_postgresql() else 17)


def test_deciding_together_shows_every_flag_of_a_long_description(client_as, archivist):
    filler = " The ledger lists cargoes and tides." * 40
    scope = f"By Mrs Tom Ashby.{filler} Seen by the chairman.{filler} Kept by <b>Miss Orr."
    make_fonds(children=[{"title": "Ledger", "scope": scope}])
    raise_flags()

    page = client_as(archivist).get(reverse("review:together")).text

    assert all(f">{words}</mark>" in page for words in ("Mrs Tom Ashby", "chairman", "Miss Orr"))
    assert filler not in page and "<b>" not in page


def test_a_flag_leads_to_its_guidance_person_term_and_example(papers, client_as, archivist):
    client, name, term = client_as(archivist), flag_on("Mrs Tom Ashby"), flag_on("chairman")
    Flag.objects.filter(pk=term.pk).update(origin="term", code="Term: Work", kind="")
    decide([name.pk], "confirmed", Act(archivist))
    links = {
        ("guidelines:page", "husbands-name"): name,
        ("people:of_flag", name.pk): name,
        ("guidelines:add_example", name.decisions.get().pk): name,
        ("guidelines:page", "term-lists"): term,
        ("terms:of_flag", term.pk): term,
    }
    for (view, argument), flag in links.items():
        assert reverse(view, args=[argument]) in client.get(page_of(flag)).text
