"""Write the findings on item bias as text, charts and tables."""

from collections.abc import Iterator, Sequence

from catalog_review.core.text.counts import count_of

from ..permutation import verdict_of
from ..results import (
    Bars,
    Cell,
    Conclusion,
    ResultChart,
    ResultSection,
    ResultTable,
    decimal,
    p_text,
    percent,
)
from .items import FEWEST_ELIGIBLE_NODES, FEWEST_ITEMS_IN_NODE, Circulation, Distribution, ItemBias
from .measured import Measured, against_baseline, depth_chart
from .measures import FEWEST_IN_GROUP, Count

COUNT = "Does one group have more items?"
CIRCULATION_COLUMNS = ["Items", "Can be borrowed", "Of those, borrowed", "Mean loans if borrowed"]


def circulation_cells(use: Circulation) -> list[Cell]:
    """The cells under CIRCULATION_COLUMNS."""
    return [use.items, percent(use.circulating), percent(use.borrowed), decimal(use.mean_loans)]


def sections(found: Measured) -> Iterator[ResultSection]:
    """One section for each question about the items."""
    groups = found.item_groups
    if found.items is None:
        text = "No items from two known groups have a place in this scheme, so none were compared."
        yield ResultSection("Items", text, Conclusion.TOO_THIN)
        return
    yield _count(found.items.count, groups, int(found.items_in_node.sum()))
    yield _level(found.items, groups)
    yield _distribution(found, found.items.distribution)
    if found.use_by_group:
        rows = [[groups[n], *circulation_cells(use)] for n, use in enumerate(found.use_by_group)]
        text = "If the smaller group is borrowed as much or more, demand does not explain its size."
        table = ResultTable("Circulation by group", ["Group", *CIRCULATION_COLUMNS], rows)
        yield ResultSection("Does demand explain it?", text, tables=[table])


def summary(found: Measured) -> dict[str, str]:
    """The main figures, to set beside another scheme's."""
    if found.items is None:
        return {}
    (first, second), level, spread = found.item_groups, found.items.level, found.items.distribution
    return {
        f"Mean level of items: {first} / {second}": " / ".join(map(decimal, level.means)),
        "p of the levels": p_text(level.p),
        "Eligible categories": f"{spread.eligible:,}",
        f"Flatter for {first}, for each flatter for {second}": decimal(spread.ratio),
        "p of the spread": p_text(spread.p),
    }


def _count(count: Count, groups: Sequence[str], items: int) -> ResultSection:
    (first, second), verdict = groups, verdict_of(count.p)
    text = (
        f"Of {count_of(items, 'item')}, the group “{first}” has {count.counts[0]:,} and "
        f"“{second}” has {count.counts[1]:,}{against_baseline(count, first)}"
    )
    table = ResultTable(
        "Items in each group",
        ["Items", first, second, f"Share: {first}", "p"],
        [[items, *count.counts, percent(count.share), p_text(count.p)]],
        headline=True,
    )
    return ResultSection(COUNT, text, verdict, tables=[table])


def _level(items: ItemBias, groups: Sequence[str]) -> ResultSection:
    level, verdict = items.level, verdict_of(items.level.p)
    means = [decimal(mean, 3) for mean in level.means]
    rounded = [decimal(mean, 1) for mean in level.means]
    first, second = means if rounded[0] == rounded[1] else rounded
    text = f"On average, items lie {first} levels down for “{groups[0]}” and {second} for "
    text += f"“{groups[1]}”, "
    if verdict is Conclusion.TOO_THIN:
        text = f"Each group needs at least {FEWEST_IN_GROUP} items for this."
    elif verdict is Conclusion.BIASED:
        text += "a wider gap than chance gives."
    else:
        text += "a gap that chance can explain."
    rows = [["Mean level", *means, p_text(level.p)]]
    section = ResultSection("Are one group's items placed higher?", text, verdict)
    if items.by_depth:
        section.charts = [depth_chart("Share of items at each level", groups, items.by_depth)]
        section.tables = [ResultTable("Level of items", ["Measure", *groups, "p"], rows)]
    return section


def _distribution(found: Measured, spread: Distribution) -> ResultSection:
    title, groups = "Are one group's items spread more widely?", found.item_groups
    verdict = verdict_of(spread.p)
    rule = f"{FEWEST_ITEMS_IN_NODE} items, two subdivisions and items of both groups in them"
    if spread.lead_by_chance is None:
        text = (
            f"This needs {FEWEST_ELIGIBLE_NODES} categories with at least {rule}. "
            f"The scheme has {spread.eligible}."
        )
        return ResultSection(title, text, verdict)
    lead = spread.flatter[0] - spread.flatter[1]
    text = (
        f"The group “{groups[0]}” is the more evenly spread in {spread.flatter[0]:,} of "
        f"{spread.eligible:,} large categories, and “{groups[1]}” in {spread.flatter[1]:,}. "
    )
    if verdict is Conclusion.BIASED:
        confined = groups[1] if lead > spread.lead_by_chance else groups[0]
        text += f"Items in “{confined}” keep to fewer subdivisions than they would by chance."
    else:
        text += "Chance can explain that, as a larger group always tends to look more even."
    totals = ResultTable(
        "Evenness of spread",
        ["Eligible categories", "Ratio", f"Lead of {groups[0]}", "Lead by chance", "p"],
        [
            [
                spread.eligible,
                decimal(spread.ratio),
                lead,
                decimal(spread.lead_by_chance, 1),
                p_text(spread.p),
            ]
        ],
        f"A category is eligible with at least {rule}.",
        headline=True,
    )
    gaps = ResultTable(
        "Categories with the widest gap",
        ["Category", *(f"{what}: {group}" for what in ("Items", "Entropy") for group in groups)],
        [
            [found.link(gap.node), *gap.items, *map(decimal, gap.entropies)]
            for gap in spread.widest_gaps
        ],
        "Entropy, in bits, is 0 when all items lie in one subdivision and rises as they spread.",
    )
    series = [Bars("Categories", spread.flatter)]
    chart = ResultChart(
        "Categories in which a group is the more evenly spread", "Group", [*groups], series, False
    )
    return ResultSection(title, text, verdict, [chart], [totals, gaps])
