import random

import pytest

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.evidence.audits.arrangement_browser import ArrangementBrowser
from catalog_review.evidence.audits.branches import SchemeBrowser
from catalog_review.evidence.audits.models import Scheme
from catalog_review.evidence.audits.schemes import set_tag
from tests.factories import make_fonds


def parts(pick, depth):
    return [
        {
            "title": pick(["Letters", "Église plans", "Family letters", "100% wool"]),
            "level": pick(["series", "file"]),
            "children": parts(pick, depth - 1),
        }
        for _ in range(pick([0, 2, 3]) if depth else 0)
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_it_shows_the_tree_that_is_audited(db, seed):
    chance = random.Random(seed)
    for _ in range(4):
        make_fonds(children=[{"title": "Letters", "children": parts(chance.choice, 2)}])
    Fonds.objects.filter(pk=Fonds.objects.last().pk).update(unit=None, title="Loose letters")
    gone = Unit.objects.filter(parent__isnull=False).first()
    Unit.objects.filter(path__startswith=gone.path).update(withdrawn=True)
    scheme = Scheme.listed().get(kind="arrangement")
    keys = list(SchemeBrowser(scheme).tree.index)
    for key in [*chance.sample(keys, 6), str(gone.pk)]:
        set_tag(scheme, key, chance.choice([0, 1, -2]))

    quick, whole = ArrangementBrowser(scheme), SchemeBrowser(scheme)
    for key in keys:
        assert quick.below(key) == whole.below(key)
        assert quick.lineage(key)[1:] == whole.lineage(key)[1:]
    assert quick.describe(keys[1:]) == whole.describe(keys[1:])
    assert quick.tagged() == whole.tagged()
    assert quick.records(keys[1]) == whole.records(keys[1])
    with_parts = set(map(str, Unit.objects.values_list("parent", flat=True)))
    for words in ("LETTERS family", "église", "%", "loose"):
        found = set(whole.matching(words)) & {*with_parts, keys[1]}
        assert {branch.key for branch in quick.describe(quick.matching(words))} == found
    for absent in (str(gone.pk), "fonds-0", "9" * 30, "²", ""):
        assert not quick.lineage(absent)
