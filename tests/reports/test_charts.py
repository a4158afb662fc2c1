import pytest
from lxml import html

from catalog_review.core.charts.chart import Chart, Series
from catalog_review.core.charts.rendering import render_chart


def drawn(chart, path):
    return html.fromstring(render_chart(chart)).xpath(f"//div[@class!='chart-table']/svg{path}")


def test_bars_start_at_zero_and_are_in_proportion():
    chart = Chart("Change", ["a", "b", "c"], [Series("Size", [-10, 30, None])])
    bars = [(bar.get("x"), bar.get("width")) for bar in drawn(chart, "//rect")]
    assert bars == [("0.00%", "25.00%"), ("25.00%", "75.00%")]


def test_stacked_pieces_meet_and_show_no_sum():
    chart = Chart("Flags", ["a"], [Series("One", [101]), Series("Two", [303])], "stacked")
    assert drawn(chart, "//rect/@x") == ["0.00%", "25.00%"]
    assert "404" not in render_chart(chart)


def test_a_line_has_round_whole_steps():
    chart = Chart("So far", ["a", "b", "c"], [Series("Flags", [0, 1, 17])], "line")
    assert drawn(chart, "/text/text()") == ["0", "5", "10", "15", "20", "a", "b", "c"]
    assert drawn(chart, "//circle/@cy") == ["100.00%", "95.00%", "15.00%"]


@pytest.mark.parametrize("kind", ["bars", "stacked", "line", "table"])
@pytest.mark.parametrize("values", [[], [0], [None, None]])
def test_a_chart_of_nothing_is_drawn_without_inline_styles(kind, values):
    page = render_chart(Chart("<i>", ["x"] * len(values), [Series("y", values)], kind))
    assert "&lt;i&gt;" in page and "style" not in page


def test_the_sheet_has_numbers_and_both_ends_of_an_interval():
    share = Series("Share", [0.25], intervals=[(0.1, 0.4)], percent=True)
    sheet = Chart("Shares", ["a"], [share]).sheet()
    assert sheet.header == ["Group", "Share (%)", "Share (%), from", "Share (%), to"]
    assert sheet.rows == [("a", 25, 10, 40)]
