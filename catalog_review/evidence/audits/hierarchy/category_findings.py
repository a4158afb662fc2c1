"""Write the findings on category bias as text, charts and tables."""

from collections.abc import Callable, Iterator, Sequence

from catalog_review.core.text.counts import count_of

from ..permutation import verdict_of
from ..results import (
    Bars,
    Cell,
    Conclusion,
    ResultChart,
    ResultSection,
    ResultTable,
    and_list,
    decimal,
    p_text,
    percent,
)
from .categories import CategoryBias, descendants, starting_categories
from .item_findings import CIRCULATION_COLUMNS, circulation_cells
from .measured import OVERALL, Measured, against_baseline, depth_chart
from .measures import FEWEST_IN_GROUP

COUNT = "Does one group get more categories?"
LARGEST_BRANCHES = 10
_FEW_BRANCHES = f"Each group needs at least {FEWEST_IN_GROUP} separate tagged branches for this."


def sections(found: Measured) -> Iterator[ResultSection]:
    """One section for each question about the categories."""
    if not found.topics:
        text = "Tag branches into two groups to compare how much room the scheme gives to each."
        yield ResultSection("Categories", text, Conclusion.TOO_THIN)
        return
    yield from (_count(found), _level(found), _descendants(found), _branches(found))
    if found.items_in_node.any():
        yield _holdings(found)


def summary(found: Measured) -> dict[str, str]:
    """The main figures, to set beside another scheme's."""
    if not found.topics:
        return {}
    whole, (first, second) = found.topics[OVERALL], found.scheme.groups
    return {
        f"Share of tagged categories: {first}": percent(whole.count.share),
        f"Chance that {second} starts deeper": decimal(whole.level.second_deeper),
        f"Mean subdivisions: {first} / {second}": _pair(whole.descendants.means),
        f"Items per category: {first} / {second}": _pair(found.items_per_node[OVERALL]),
    }


def _pair(values: Sequence[float | None], places: int = 2) -> str:
    return " / ".join(decimal(value, places) for value in values)


def _topic_name(topic: str) -> str:
    return topic.replace("_", " ").capitalize()


def _by_topic(
    found: Measured, title: str, columns: list[str], cells: Callable[[CategoryBias], list[Cell]]
) -> ResultTable:
    rows = [[_topic_name(topic), *cells(bias)] for topic, bias in found.topics.items()]
    note = f"Pairs are {' / '.join(found.scheme.groups)}."
    return ResultTable(title, ["Topic", *columns], rows, note, headline=True)


def _exceptions(
    found: Measured, verdict: Conclusion, p: Callable[[CategoryBias], float | None]
) -> str:
    """Names the topics that show a difference where the whole does not."""
    biased = [t for t, bias in found.topics.items() if verdict_of(p(bias)) is Conclusion.BIASED]
    if verdict is Conclusion.BIASED or not biased:
        return ""
    return f" Taken alone, there is a difference in {and_list([*map(_topic_name, biased)])}."


def _chart(
    found: Measured, title: str, pair: Callable[[CategoryBias], Sequence[float | None]]
) -> ResultChart:
    series = [
        Bars(group, [pair(bias)[n] or 0 for bias in found.topics.values()])
        for n, group in enumerate(found.scheme.groups)
    ]
    return ResultChart(
        title, "Topic", [_topic_name(topic) for topic in found.topics], series, percent=False
    )


def _count(found: Measured) -> ResultSection:
    count, (first, second) = found.topics[OVERALL].count, found.scheme.groups
    verdict = verdict_of(count.p)
    text = (
        f"The group “{first}” has {count_of(count.counts[0], 'category', 'categories')} and "
        f"“{second}” has {count.counts[1]:,}{against_baseline(count, first)}"
    )
    table = _by_topic(
        found,
        "Tagged categories",
        ["Categories", "Tagged", f"Share: {first}", "p"],
        lambda bias: [
            bias.categories,
            _pair(bias.count.counts, 0),
            percent(bias.count.share),
            p_text(bias.count.p),
        ],
    )
    chart = _chart(found, "Categories in each group", lambda bias: bias.count.counts)
    text += _exceptions(found, verdict, lambda bias: bias.count.p)
    return ResultSection(COUNT, text, verdict, [chart], [table])


def _level(found: Measured) -> ResultSection:
    level, groups = found.topics[OVERALL].level, found.scheme.groups
    verdict = verdict_of(level.p)
    if level.p is None or level.second_deeper is None:
        text = _FEW_BRANCHES
    elif verdict_of(level.second_deeper_p) is Conclusion.BIASED:
        verdict = Conclusion.BIASED
        higher, deeper = groups if level.second_deeper > 0.5 else groups[::-1]
        chance = max(level.second_deeper, 1 - level.second_deeper)
        text = (
            f"Branches in “{deeper}” start lower down than those in “{higher}”, in {chance:.0%} "
            "of the pairs whose levels differ."
        )
    elif verdict is Conclusion.BIASED:
        text = "The groups' branches start at different levels, though neither is mostly lower."
    else:
        text = "The levels at which the groups' branches start differ no more than by chance."
    table = _by_topic(
        found,
        "Where branches start",
        [
            *("Branches", "Mean level", "Jensen-Shannon divergence", "p of divergence"),
            *(f"Chance that {groups[1]} is deeper", "p of that chance"),
        ],
        lambda bias: [
            _pair(bias.starts, 0),
            _pair(bias.level.mean_depths),
            decimal(bias.level.jensen_shannon, 4),
            p_text(bias.level.p),
            decimal(bias.level.second_deeper),
            p_text(bias.level.second_deeper_p),
        ],
    )
    chart = depth_chart("Share of branches that start at each level", groups, level.by_depth)
    text += _exceptions(found, verdict, lambda bias: bias.level.p)
    return ResultSection("Does one group start higher up?", text, verdict, [chart], [table])


def _descendants(found: Measured) -> ResultSection:
    below, (first, second) = found.topics[OVERALL].descendants, found.scheme.groups
    verdict = verdict_of(below.p)
    text = (
        f"On average a “{first}” branch has {decimal(below.means[0], 1)} subdivisions and a "
        f"“{second}” branch {decimal(below.means[1], 1)}, "
    )
    if verdict is Conclusion.TOO_THIN:
        text = _FEW_BRANCHES
    elif verdict is Conclusion.BIASED:
        text += "a wider gap than chance gives."
    else:
        text += "a gap that chance can explain."
    table = _by_topic(
        found,
        "Subdivisions of a branch",
        ["Mean descendants", "p"],
        lambda bias: [_pair(bias.descendants.means), p_text(bias.descendants.p)],
    )
    chart = _chart(found, "Mean subdivisions of a branch", lambda bias: bias.descendants.means)
    text += _exceptions(found, verdict, lambda bias: bias.descendants.p)
    return ResultSection("Is one group divided more finely?", text, verdict, [chart], [table])


def _branches(found: Measured) -> ResultSection:
    tree, tables = found.scheme.tree, []
    items = tree.contains @ found.items_in_node
    for n, group in enumerate(found.scheme.groups):
        members = found.scheme.tags == n
        starts = starting_categories(tree, members)
        sizes = tree.contains[starts] @ members
        below = descendants(tree, members, starts)
        rows: list[list[Cell]] = [
            [
                found.link(starts[k]),
                f"{tree.depths[starts[k]]:.3g}",
                int(below[k]),
                percent(sizes[k] / members.sum()),
                int(items[starts[k]]),
            ]
            for k in (-sizes).argsort(kind="stable")[:LARGEST_BRANCHES]
        ]
        columns = ["Branch", "Level", "Subdivisions", "Share of the group", "Items"]
        shown = slice(None if items.any() else -1)
        if rows:
            title = f"Largest “{group}” branches"
            tables.append(ResultTable(title, columns[shown], [row[shown] for row in rows]))
    text = "These branches give each group most of its categories. A review would start here."
    return ResultSection("The branches that contribute most", text, tables=tables)


def _holdings(found: Measured) -> ResultSection:
    (first, second), rates = found.scheme.groups, found.items_per_node
    rows = [[_topic_name(topic), *map(decimal, pair)] for topic, pair in rates.items()]
    tables = [ResultTable("Items per category", ["Topic", first, second], rows)]
    if found.use_by_topic:
        use = [
            [f"{_topic_name(topic)}: {group}", *circulation_cells(own)]
            for topic, pair in found.use_by_topic.items()
            for group, own in zip(found.scheme.groups, pair, strict=True)
        ]
        tables.append(ResultTable("Circulation by branch", ["Topic", *CIRCULATION_COLUMNS], use))
    text = (
        f"A “{first}” category holds {decimal(rates[OVERALL][0], 1)} items on average and a "
        f"“{second}” one {decimal(rates[OVERALL][1], 1)}. If categories only followed the size of "
        "the holdings, the two would be alike."
    )
    return ResultSection("Do the holdings explain it?", text, tables=tables)
