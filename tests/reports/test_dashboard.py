import csv
import io
import re
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse
from django.utils import timezone
from lxml import html

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.privacy import restrict
from catalog_review.evidence.reports import model_record
from catalog_review.evidence.reports.counts.measures import Measure
from catalog_review.evidence.reports.dashboard.page import TABS, dashboard_of
from catalog_review.evidence.reports.dashboard.places import ORDERS
from catalog_review.evidence.reports.dashboard.progress import _days_or_months, estimate_charts
from catalog_review.evidence.reports.drill_down import descriptions_behind
from catalog_review.evidence.reports.forms import NarrowingForm
from catalog_review.evidence.reports.labels import describe
from catalog_review.evidence.reports.pace import team_pace
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.learning import rounds
from catalog_review.flagging.learning.spot_checks import result_of
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.review.decisions import add_flag, decide
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.queue import Queue
from catalog_review.flagging.terms.editing import import_terms
from catalog_review.flagging.terms.models import Term
from tests.factories import field_with, make_fonds, run_jobs, unit_titled
from tests.reports.helpers import judge, reword

LETTER = "Letter from Mrs John Hale"
CARD = "Card from Mrs John Hale"


def charts_of(subject=None):
    return dashboard_of(scope_of(subject), team_pace()).charts


def headline(response, name):
    (number,) = html.fromstring(response.text).xpath(f"//a[span='{name}']/strong/text()")
    return int(number)


def number_behind(link, user):
    address = urlsplit(link)
    query, view = QueryDict(address.query), resolve(address.path)
    if view.view_name == "review:index":
        tally = Queue(QueueFilter(user, query)).tally()
        return tally.phrases if query["priority"] == "queued" else tally.flags
    assert view.view_name == "reports:descriptions"
    model = Unit if "unit_id" in view.kwargs else Fonds
    subject = model.objects.filter(pk__in=view.kwargs.values()).first()
    measure, scope = (
        Measure.parse(query["measure"]),
        scope_of(subject, **NarrowingForm(query).asked()),
    )
    assert describe(measure)
    listing = descriptions_behind(scope, measure, user)
    return sum(sum(len(d.quotes) + d.more for d in found) or 1 for _, found in listing.units)


@pytest.mark.parametrize("level", ["catalogue", "project", "topic", "fonds", "series", "item"])
def test_every_count_links_to_just_that_many_things(fonds, archivist, manager, level):
    terms = {"deeds": "Law", "secret diary": "Law", "minutes": "Office", "portrait": "Art"}
    import_terms("Fictional", [Term(wording=w, category=c) for w, c in terms.items()], manager)
    make_fonds("Outside the project", ["Deeds of Mrs Ivo Dunn"])
    run_jobs()
    judge(CARD, "dismissed", archivist)
    judge("Deeds", "confirmed", archivist)
    reword("Portrait of Tom Reed and his wife", "Portrait of Tom and Ida Reed", archivist)
    add_flag(field_with("Correspondence"), "Correspondence", "Other concern", author=archivist)
    run_jobs()
    project = Project.objects.create(name="Phase 1", topics=["Law", "Gender"])
    project.fonds.add(fonds)
    scope = {
        "catalogue": scope_of(),
        "project": scope_of(project=project),
        "topic": scope_of(topic="Law"),
        "fonds": scope_of(fonds),
        "series": scope_of(unit_titled("Business letters")),
        "item": scope_of(unit_titled(LETTER)),
    }[level]
    dashboard = dashboard_of(scope, team_pace())
    numbers = {(each.count, each.link) for each in dashboard.headlines} | {
        *dashboard.summary.values()
    }
    charts = dashboard.charts | estimate_charts(scope, dashboard.pace)
    for chart in (charts | model_record.local_charts(scope)).values():
        for series in chart.series:
            if series.links and not (series.places or series.percent):
                numbers |= {
                    pair for pair in zip(series.values, series.links, strict=True) if pair[0]
                }
    assert len(numbers) > 12
    for number, link in numbers:
        assert number_behind(link, archivist) == number, link
    if level in ("project", "topic"):
        confirmed = dict(
            zip(charts["topics"].labels, charts["topics"].series[3].values, strict=True)
        )
        assert confirmed["Law"] == 1 and set(confirmed) == set(scope.topics)
        assert ("Outside the project" in charts["places"].labels) == (level == "topic")


def test_the_places_of_a_fonds_hold_all_its_flags_however_it_is_arranged(db):
    series = {"title": "Series", "children": [LETTER, CARD]}
    fonds = make_fonds(children=[series, LETTER, "Ledger"], scope="Given by Mrs Ivo Dunn.")
    run_jobs()
    chart = charts_of(fonds)["places"]
    high = dict(zip(chart.labels, chart.series[0].values, strict=True))
    assert high == {"Series": 2, LETTER: 1, "Its own description": 1}


def test_a_decision_shows_at_once_and_is_never_mixed_with_machine_flags(
    fonds, archivist, client_as
):
    client, address = client_as(archivist), scope_of(fonds).address(tab="flags")
    before = headline(client.get(address), "Machine flags")
    decided = judge(CARD, "confirmed", archivist).flag_count
    page = client.get(address)
    assert headline(page, "Machine flags") == before - decided
    assert headline(page, "Confirmed flags") == decided
    assert headline(page, "Not assessed") == 1


@pytest.mark.django_db
def test_size_alone_does_not_top_the_table_of_rates():
    make_fonds("Large", [LETTER] * 6 + ["Ledger"] * 100)
    make_fonds("Dense", [LETTER] * 4 + ["Ledger"] * 15)
    make_fonds("Tiny", [LETTER])
    run_jobs()
    charts = charts_of()
    assert charts["most-omission"].labels == ["Large", "Dense", "Tiny"]
    assert charts["most-omission-by-rate"].labels == ["Dense", "Large"]
    assert charts["most-omission-by-rate"].drawn[0].values[0] == 20


def test_a_phrase_keeps_an_example_when_its_last_sighting_is_decided(fonds, archivist):
    phrases = charts_of(fonds)["phrases-machine-omission"]
    assert (phrases.labels[0], phrases.series[0].values[0]) == ("Mrs John Hale", 2)
    judge(CARD, "dismissed", archivist)
    run_jobs()
    assert f"“{LETTER}”" in charts_of(fonds)["phrases-machine-omission"].series[-1].values


def test_restricted_wording_goes_at_once_even_with_no_worker(fonds, archivist, manager, client_as):
    old = field_with("Portrait of Tom Reed and his wife").current
    reword(old.text, "Portrait of Tom and Ida Reed", archivist)
    run_jobs()
    client = client_as(archivist)
    listing = f"{reverse('reports:descriptions')}?measure=flag|confirmed|"
    pages = [scope_of().address(tab="phrases"), listing]
    assert all("his wife" in client.get(page).text for page in pages)
    restrict(old, manager=manager)
    assert not any("his wife" in client.get(page).text for page in pages)
    assert "his wife" in client_as(manager).get(listing).text


def test_every_fonds_shows_the_number_that_it_sorts_by(archivist, client_as):
    make_fonds("Large", [LETTER] * 6 + ["Ledger"] * 40 + ["A charming hostess"])
    make_fonds("Dense", [CARD] * 4 + ["A charming hostess"] * 2 + ["Ledger"] * 15)
    run_jobs()
    decide(
        list(Flag.objects.filter(fonds__title="Dense").values_list("pk", flat=True)[:3]),
        "kept",
        Act(archivist, "Why"),
    )
    for order in ORDERS:
        page = client_as(archivist).get(reverse("reports:parts"), {"order": order})
        rows = html.fromstring(page.text).xpath("//tbody/tr")
        shown, scale = [float(row[1].text_content()) for row in rows], 100 if "rate" in order else 1
        assert shown == [round(scale * rollup.rank, 1) for rollup in page.context["page"]]
        assert shown[0] > shown[1], order


def test_one_of_a_thing_is_singular_and_none_plural(archivist, client_as):
    make_fonds(LETTER)
    run_jobs()
    client = client_as(archivist)
    pages = ["/", *(scope_of().address(tab=tab) for tab in TABS)]
    text = " ".join(" ".join(html.fromstring(client.get(p).text).itertext()) for p in pages)
    counted = re.findall(r"(?<![\d.,])(\d+)\s+(flag|unit|phrase|collection)(s?)\b", text)
    assert {("1", noun, "") for noun in ("flag", "unit", "phrase", "collection")} <= set(counted)
    assert all((number == "1") != bool(plural) for number, _, plural in counted)


def test_progress_is_by_day_at_first_and_by_month_later():
    today = timezone.localdate()
    assert _days_or_months([today]) == [str(today - timedelta(1)), str(today)]
    months = _days_or_months([today - timedelta(100)])
    assert len(months) in (4, 5) and months[-1] == f"{today:%Y-%m-}"


def test_each_chart_downloads_as_csv_and_text_stays_text(fonds, archivist, client_as):
    make_fonds("=1+1 <b>", [LETTER])
    run_jobs()
    client = client_as(archivist)
    files = {}
    for tab in TABS:
        page = client.get(reverse("reports:index"), {"tab": tab, "topic": "Gender"})
        assert "<b>" not in page.text
        for figure in html.fromstring(page.text).xpath("//figure[.//table]"):
            (link,) = figure.xpath("a[@class='chart-download']/@href")
            assert "topic=Gender" in link
            text = client.get(reverse("reports:index") + link).content.decode("utf-8-sig")
            files[link.rpartition("=")[2]] = rows = list(csv.reader(io.StringIO(text)))
            assert len(rows) == len(figure.xpath(".//tr"))
    assert "'=1+1 <b>" in [row[0] for row in files["most-omission"]]


def test_the_languages_of_the_top_fonds_link_to_their_units(fonds, archivist):
    chart = charts_of()["languages-omission"]
    assert [(one.name, one.values) for one in chart.series] == [("English", [1]), ("French", [1])]
    assert number_behind(chart.series[1].links[0], archivist) == 1


def test_a_fonds_says_what_its_latest_finished_spot_check_found(fonds, archivist, client_as):
    def line():
        page = client_as(archivist).get(reverse("reports:fonds", args=[fonds.pk]))
        return html.fromstring(page.text).get_element_by_id("spot-check").text_content()

    check = rounds.start_spot_check(fonds, 100, archivist)
    run_jobs()
    check.refresh_from_db()
    for question in rounds.standing_questions(check):
        rounds.answer(question, ["Omission"] * question.flagged, "", archivist)
    assert "has not had a spot check" in line()
    rounds.finish(check, archivist)
    flagged, unflagged = check.flagged_total, check.unflagged_total
    assert result_of(check).verdict in line()
    assert f"in {flagged} of the {flagged} flagged" in line()
    assert f"in 0 of the {unflagged} read that had no flag" in line()


def test_who_may_look_and_bad_addresses(fonds, volunteer, archivist, manager, client_as):
    for user, dashboards, report in (volunteer, 403, 403), (archivist, 200, 403):
        client = client_as(user)
        for name in ("index", "parts", "model"):
            assert client.get(reverse(f"reports:{name}")).status_code == dashboards
        assert client.get(reverse("reports:report")).status_code == report
        assert client.post(reverse("reports:recount")).status_code == report
    client = client_as(manager)
    for end in (
        "?csv=nothing",
        "?tab=nothing",
        "?project=0",
        f"?topic=Law&project={Project.objects.create(name='Art', topics=['Art']).pk}",
        f"fonds/{fonds.pk}/?project={Project.objects.create(name='Empty').pk}",
        "descriptions/?measure=about|units",
        "fonds/999999/",
        "parts/?order=author",
        "descriptions/?measure=nothing",
        "descriptions/?measure=flag|machine",
        "descriptions/?measure=units|1",
        "descriptions/?measure=kind|machine|",
        "descriptions/?measure=hidden|word|Gendered Role|mrs",
        "descriptions/?measure=decided|soon",
        "descriptions/?measure=units&after=x",
        "report/?fonds=x",
    ):
        assert client.get(reverse("reports:index") + end).status_code in (400, 404), end


def test_the_number_of_queries_does_not_grow_with_the_catalogue(fonds, archivist, client_as):
    client = client_as(archivist)
    pages = {
        **{scope_of().address(tab=tab): 18 for tab in TABS},
        reverse("reports:fonds", args=[fonds.pk]): 24,
        reverse("reports:unit", args=[unit_titled("Correspondence").pk]): 24,
        reverse("reports:parts"): 11,
        reverse("reports:descriptions") + "?measure=flag|machine|": 12,
    }

    def queries_of(address):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200
        return len(queries)

    before = {address: queries_of(address) for address in pages}
    for number in range(12):
        make_fonds(f"More {number}", [{"title": "Series", "children": [LETTER, CARD]}])
    run_jobs()
    assert before == {address: queries_of(address) for address in pages}
    assert all(before[address] <= most for address, most in pages.items()), before
