from dataclasses import replace
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString

from catalog_review.core.charts.chart import Chart
from catalog_review.core.charts.rendering import render_chart
from catalog_review.evidence.reports.figures import figures_of

register = template.Library()
# For the pages of lower layers, whose code cannot import it.
register.simple_tag(figures_of)


@register.simple_tag(takes_context=True)
def on_screen(context: template.RequestContext, chart: Chart, name: str) -> SafeString:
    """The page's view must answer `csv=name` in its query."""
    query = urlencode(context.request.GET.dict() | {"csv": name})
    return render_chart(chart, f"?{query}")


@register.simple_tag
def on_paper(chart: Chart, as_table: bool = False) -> SafeString:
    return render_chart(replace(chart, kind="table") if as_table else chart, on_paper=True)
