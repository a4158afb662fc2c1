"""Say what a scheme holds, what differs, and what to do about it."""

from collections.abc import Sequence
from enum import StrEnum

from catalog_review.core.text.counts import count_of
from catalog_review.evidence.audits.gender import MEN, WOMEN

from ..permutation import verdict_of
from ..results import Conclusion, ResultSection
from . import category_findings, item_findings
from .measured import OVERALL, Measured, against_baseline
from .placing import ARRANGEMENT, DEWEY, LCC

_OWN_SCHEMES = {ARRANGEMENT: "arrangement", LCC: "LCC call numbers", DEWEY: "Dewey call numbers"}


class ItemSource(StrEnum):
    """Where the items and their groups come from."""

    STATED = "stated"
    PEOPLE = "people"
    # The catalogue's items, with groups from a table.
    LISTED = "listed"
    TABLE = "table"


def finding_on(found: Measured, sections: Sequence[ResultSection], source: ItemSource) -> str:
    """The counts, then each other test that found a difference."""
    scheme = found.scheme
    is_own = scheme.kind in _OWN_SCHEMES and not (source is ItemSource.TABLE and found.items)
    where = f"this archive's {_OWN_SCHEMES[scheme.kind]}" if is_own else f"“{scheme.name}”"
    counts = [*_categories(found), *_items(found, source)]
    if not counts:
        size = count_of(len(scheme.tree) - 1, "category", "categories")
        return f"There is nothing to compare yet in {where}, with {size} and no two groups."
    lines = [f"In {where}, {counts[0]}", *(line[0].upper() + line[1:] for line in counts[1:])]
    said = (category_findings.COUNT, item_findings.COUNT)
    lines += [s.text for s in sections if s.verdict is Conclusion.BIASED and s.title not in said]
    return "\n".join(lines)


def _categories(found: Measured) -> list[str]:
    if not found.topics:
        return []
    count, (first, second) = found.topics[OVERALL].count, found.scheme.groups
    return [
        f"“{first}” has {count_of(count.counts[0], 'category', 'categories')} and “{second}” "
        f"{count.counts[1]:,}{against_baseline(count, first)}"
    ]


def _items(found: Measured, source: ItemSource) -> list[str]:
    if not found.items or not any(found.items.count.counts):
        return []
    count, (first, second) = found.items.count, found.item_groups
    total, one = count_of(found.items_in_node.sum(), "item"), count.counts[0] == 1
    wording = {
        ItemSource.STATED: ("speaks" if one else "speak", "only of {}"),
        ItemSource.PEOPLE: ("names" if one else "name", "only {}"),
    }
    verb, group = wording.get(source, ("is" if one else "are", "in the group “{}”"))
    return [
        f"{count.counts[0]:,} of {total} {verb} {group.format(first)}, and {count.counts[1]:,} "
        f"{group.format(second)}{against_baseline(count, first)}"
    ]


def _has_fewer_women(found: Measured) -> bool:
    if not found.items or verdict_of(found.items.count.p) is not Conclusion.BIASED:
        return False
    counts = dict(zip(found.item_groups, found.items.count.counts, strict=True))
    return counts.get(WOMEN, 0) < counts.get(MEN, 0)


def next_step(measured: Sequence[Measured], source: ItemSource) -> str:
    """For the categories and for the items, whichever show a difference."""
    steps = []
    of_categories = [s.verdict for one in measured for s in category_findings.sections(one)]
    of_items = [s.verdict for one in measured for s in item_findings.sections(one)]
    if Conclusion.BIASED in of_categories:
        steps.append(
            "Review the largest branches first. The audit lists them under “The branches that "
            "contribute most”."
        )
    if any(map(_has_fewer_women, measured)) and source in (ItemSource.STATED, ItemSource.PEOPLE):
        steps.append(
            "Work through the People list, since women are often in the records but not in their "
            "descriptions. What is left of the gap is a matter for collecting policy."
        )
    elif Conclusion.BIASED in of_items:
        steps.append("See where the smaller group's items are placed, and what else would fit.")
    if steps:
        return " ".join(steps)
    if not any(one.topics for one in measured):
        return "Tag the branches into two groups, to compare the room that the scheme gives each."
    if Conclusion.NOT_FOUND in of_categories:
        return "Nothing needs changing on this evidence."
    return "Tag more branches in each group, and run the audit again."
