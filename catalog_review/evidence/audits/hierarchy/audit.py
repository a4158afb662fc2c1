"""Run the hierarchy audit on one scheme, or on two with the same items."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from catalog_review.core.text.counts import count_of

from ..results import AuditError, Result, ResultSection, ResultTable, strongest
from . import category_findings, item_findings
from .categories import category_bias
from .items import circulation, item_bias
from .measured import OVERALL, Measured
from .opening import ItemSource, finding_on, next_step
from .placing import ARRANGEMENT, DEWEY, LCC, Item, TaggedScheme, place, two_groups

CATEGORY_PERMUTATIONS = 10_000
ITEM_PERMUTATIONS = 1_000
MAX_TOPICS = 50

# A group, and the share that is due to it.
Baseline = tuple[str, float]


def audit_hierarchy(
    schemes: Sequence[TaggedScheme],
    items: Sequence[Item] = (),
    item_groups: Sequence[str] = (),
    baseline: Baseline | None = None,
    item_baseline: Baseline | None = None,
    seed: int = 0,
    source: ItemSource = ItemSource.TABLE,
) -> Result:
    """Measure category and item bias. Without a baseline, each group is due a half."""
    item_groups = item_groups or two_groups(item.group for item in items)
    item_due = _first_due(item_groups, item_baseline)
    # Two schemes may name their groups differently; then the first scheme's order holds.
    due = _first_due(schemes[0].groups, baseline)
    dues = [1 - due if s.groups[::-1] == schemes[0].groups else due for s in schemes]
    places = np.array([place(scheme, items, n > 0) for n, scheme in enumerate(schemes)])
    placed = places.min(axis=0) >= 0
    kept = [item for item, keep in zip(items, placed, strict=True) if keep]
    measured = [
        _measure(scheme, kept, nodes[placed], item_groups, own_due, item_due, seed)
        for scheme, nodes, own_due in zip(schemes, places, dues, strict=True)
    ]
    sections, findings = [], []
    for one in measured:
        own = [*category_findings.sections(one), *item_findings.sections(one)]
        finding = finding_on(one, own, source)
        if len(measured) > 1:
            for section in own:
                section.title += f" ({one.scheme.name})"
        sections += own
        findings.append(finding)
    if len(measured) > 1:
        sections.insert(0, _comparison(measured))
    figures = {**_figures(measured[0]), "items_not_placed": len(items) - len(kept)}
    if len(measured) > 1:
        figures["second_scheme"] = _figures(measured[1])
    verdict = strongest(section.verdict for section in sections if section.verdict)
    notes = _notes(schemes, len(kept), len(items))
    return Result(
        verdict, "\n".join(findings), next_step(measured, source), figures, sections, notes
    )


def _first_due(groups: Sequence[str], baseline: Baseline | None) -> float:
    """The share that is due to the first group."""
    if baseline is None:
        return 0.5
    group, due = baseline
    if group not in groups:
        raise AuditError(f"The baseline names “{group}”, which is not one of the groups.")
    return due if group == groups[0] else 1 - due


def _measure(
    scheme: TaggedScheme,
    items: Sequence[Item],
    nodes: np.ndarray,
    item_groups: Sequence[str],
    baseline: float,
    item_baseline: float,
    seed: int,
) -> Measured:
    rng = np.random.default_rng(seed)
    tree = scheme.tree
    found = Measured(scheme, item_groups, np.bincount(nodes, minlength=len(tree)))
    use = np.array([(item.circulating, item.loans) for item in items]).reshape(-1, 2)
    has_use = not np.isnan(use).all()
    if len(scheme.groups) == 2 and (scheme.tags >= 0).any():
        topics = scheme.topics()
        if len(topics) > MAX_TOPICS or OVERALL in topics:
            raise AuditError(f"A scheme may have up to {MAX_TOPICS} topics, none named {OVERALL}.")
        whole = np.any([*topics.values(), scheme.tags >= 0], axis=0)
        if not topics:
            whole |= np.arange(len(tree)) != tree.root
        for topic, scope in (topics | {OVERALL: whole}).items():
            bias = category_bias(tree, scheme.tags, scope, baseline, CATEGORY_PERMUTATIONS, rng)
            found.topics[topic] = bias
            held = [(scope & (scheme.tags == group))[nodes] for group in (0, 1)]
            found.items_per_node[topic] = [
                int(own.sum()) / count if count and items else None
                for own, count in zip(held, bias.count.counts, strict=True)
            ]
            if has_use:
                found.use_by_topic[topic] = [circulation(*use[own].T) for own in held]
    if items and len(item_groups) == 2:
        numbers = {group: n for n, group in enumerate(item_groups)}
        groups = np.array([numbers.get(item.group, -1) for item in items])
        found.items = item_bias(tree, nodes, groups, item_baseline, ITEM_PERMUTATIONS, rng)
        if has_use:
            found.use_by_group = [circulation(*use[groups == group].T) for group in (0, 1)]
    return found


def _figures(found: Measured) -> dict:
    categories = found.scheme.tree.categories
    items = asdict(found.items) if found.items else None
    for spread in items["distribution"]["widest_gaps"] if items else ():
        spread["node"] = categories[spread["node"]].key
    return {
        "scheme": found.scheme.name,
        "groups": list(found.scheme.groups),
        "topics": {
            topic: {
                **asdict(bias),
                "items_per_node": found.items_per_node[topic],
                "circulation": [asdict(use) for use in found.use_by_topic.get(topic, ())],
            }
            for topic, bias in found.topics.items()
        },
        "item_groups": list(found.item_groups),
        "items": items,
        "item_circulation": [asdict(use) for use in found.use_by_group],
    }


def _comparison(measured: Sequence[Measured]) -> ResultSection:
    columns = [category_findings.summary(one) | item_findings.summary(one) for one in measured]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(column.get(name, "–") for column in columns)] for name in names]
    return ResultSection(
        "The two schemes side by side",
        f"Both schemes hold the same {count_of(measured[0].items_in_node.sum(), 'item')}, so a "
        "difference between the columns comes from the schemes and not from what was collected.",
        tables=[
            ResultTable(
                "Main measures",
                ["Measure", *(m.scheme.name for m in measured)],
                rows,
                headline=True,
            )
        ],
    )


def _notes(schemes: Sequence[TaggedScheme], kept: int, items: int) -> list[str]:
    notes = [
        "A difference may come from the scheme, from what was collected or from what was ever "
        "recorded. The tests show where to look; they do not give the cause.",
        "p is how often chance alone gives a difference this large. Under 0.05, it is significant.",
    ]
    if kept < items:
        where = "the scheme" if len(schemes) == 1 else "one scheme or both"
        notes.append(f"Items with no place in {where}: {items - kept:,} of {items:,}.")
    kinds = {scheme.kind for scheme in schemes}
    if kinds & {LCC, DEWEY}:
        notes.append(
            "A tree made from call numbers has only the classes in use, so its category counts "
            "describe these holdings and not the published scheme."
        )
    if ARRANGEMENT in kinds:
        notes.append(
            "Categories are the collections, the series and every unit with units below it. "
            "Items are the units with none."
        )
    return notes
