import csv
import io
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from lxml import html

from catalog_review.catalog.privacy import restrict
from catalog_review.evidence.reports import model_record
from catalog_review.evidence.reports.counts.measures import Measure
from catalog_review.evidence.reports.dashboard.page import dashboard_of
from catalog_review.evidence.reports.dashboard.places import ORDERS
from catalog_review.evidence.reports.dashboard.progress import _days_or_months
from catalog_review.evidence.reports.drill_down import descriptions_behind
from catalog_review.evidence.reports.labels import describe
from catalog_review.evidence.reports.pace import team_pace
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.learning import rounds
from catalog_review.flagging.learning.spot_checks import result_of
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.filters import QueueFilter
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.queue import Queue
from tests.factories import field_with, make_fonds, run_jobs, unit_titled
from tests.reports.helpers import judge, reword

LETTER = "Letter from Mrs John Hale"
CARD = "Card from Mrs John Hale"


def charts_of(subject=None):
    return dashboard_of(scope_of(subject), team_pace()).charts


def headline(response, name):
    (number,) = html.fromstring(response.text).xpath(f"//a[span='{name}']/strong/text()")
    return int(number)


def number_behind(link, scope, user):
    address = urlsplit(link)
    query = QueryDict(address.query)
    if address.path == reverse("review:index"):
        tally = Queue(QueueFilter(user, query)).tally()
        return tally.phrases if query["priority"] == "queued" else tally.flags
    measure = Measure.parse(query["measure"])
    assert address.path == f"{scope.path}descriptions/" and describe(measure)
    listing = descriptions_behind(scope, measure, user)
    return sum(sum(len(d.quotes) + d.more for d in found) or 1 for _, found in listing.units)


@pytest.mark.parametrize("level", ["catalogue", "fonds", "series", "item"])
def test_every_count_links_to_just_that_many_things(fonds, archivist, level):
    judge(CARD, "dismissed", archivist)
    reword("Portrait of Tom Reed and his wife", "Portrait of Tom and Ida Reed", archivist)
    run_jobs()
    units = {"series": unit_titled("Correspondence"), "item": unit_titled(LETTER)}
    scope = scope_of({"catalogue": None, "fonds": fonds, **units}[level])
    dashboard = dashboard_of(scope, team_pace())
    numbers = [(each.count, each.link) for each in dashboard.headlines]
    numbers += [(dashboard.to_decide, dashboard.queue_url), (dashboard.low, dashboard.low_url)]
    for chart in [*dashboard.charts.values(), *model_record.local_charts(scope).values()]:
        for series in chart.series:
            whole = series.numeric and not (series.places or series.percent)
            if whole and not chart.label_links and series.name != "Decided so far":
                numbers += [
                    pair for pair in zip(series.values, series.links, strict=True) if pair[0]
                ]
    assert len(numbers) > 12
    for number, link in numbers:
        assert number_behind(link, scope, archivist) == number, link


def test_a_decision_shows_at_once_and_is_never_mixed_with_machine_flags(
    fonds, archivist, client_as
):
    client, address = client_as(archivist), reverse("reports:fonds", args=[fonds.pk])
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
    pages = [reverse("reports:index"), listing]
    assert all("his wife" in client.get(page).text for page in pages)
    restrict(old, manager=manager)
    assert not any("his wife" in client.get(page).text for page in pages)
    assert "his wife" in client_as(manager).get(listing).text


@pytest.mark.parametrize("order", ORDERS)
def test_every_fonds_shows_the_number_that_it_sorts_by(archivist, client_as, order):
    make_fonds("Large", [LETTER] * 6 + ["Ledger"] * 40 + ["A charming hostess"])
    make_fonds("Dense", [CARD] * 4 + ["A charming hostess"] * 2 + ["Ledger"] * 15)
    run_jobs()
    decide(
        list(Flag.objects.filter(fonds__title="Dense").values_list("pk", flat=True)[:3]),
        "kept",
        Act(archivist, "Why"),
    )
    page = client_as(archivist).get(reverse("reports:parts"), {"order": order})
    shown = [float(row[1].text_content()) for row in html.fromstring(page.text).xpath("//tbody/tr")]
    scale = 100 if order.endswith("_rate") else 1
    assert shown == [round(scale * rollup.rank, 1) for rollup in page.context["page"]]
    assert shown[0] > shown[1]


def test_progress_is_by_day_at_first_and_by_month_later():
    today = timezone.localdate()
    assert _days_or_months([today]) == [str(today - timedelta(1)), str(today)]
    months = _days_or_months([today - timedelta(100)])
    assert len(months) in (4, 5) and months[-1] == f"{today:%Y-%m-}"


def test_each_chart_downloads_as_csv_and_text_stays_text(fonds, archivist, client_as):
    make_fonds("=1+1 <b>", [LETTER])
    run_jobs()
    client = client_as(archivist)
    page = client.get(reverse("reports:index"))
    assert "<b>" not in page.text
    figures = html.fromstring(page.text).xpath("//figure[.//table]")
    files = {}
    for figure in figures:
        (link,) = figure.xpath("a[@class='chart-download']/@href")
        text = client.get(reverse("reports:index") + link).content.decode("utf-8-sig")
        files[link] = list(csv.reader(io.StringIO(text)))
        assert len(files[link]) == len(figure.xpath(".//tr"))
    assert "'=1+1 <b>" in [row[0] for row in files["?csv=most-omission"]]


def test_the_languages_of_the_top_fonds_link_to_their_units(fonds, archivist):
    chart = charts_of()["languages-omission"]
    assert [(one.name, one.values) for one in chart.series] == [("English", [1]), ("French", [1])]
    assert number_behind(chart.series[1].links[0], scope_of(fonds), archivist) == 1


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
        reverse("reports:index"): 22,
        reverse("reports:fonds", args=[fonds.pk]): 24,
        reverse("reports:unit", args=[unit_titled("Correspondence").pk]): 24,
        reverse("reports:parts"): 8,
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
