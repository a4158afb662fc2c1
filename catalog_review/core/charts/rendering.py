"""Turns a chart into HTML. The page must load css/charts.css."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from catalog_review.core.charts import layout
from catalog_review.core.charts.chart import Chart


def render_chart(chart: Chart, csv_url: str = "", *, on_paper: bool = False) -> SafeString:
    """On paper there are no links, and no table that is folded away."""
    context: dict[str, object] = {"chart": chart, "csv_url": csv_url, "on_paper": on_paper}
    if chart.labels and chart.kind == "line":
        context["plot"] = layout.plot(chart)
    elif chart.kind != "table":
        context["bars"] = layout.bars(chart)
    return render_to_string("charts/chart.html", context)
