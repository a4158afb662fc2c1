"""A fictional fonds whose archivists see one habit of wording differently from the model."""

import itertools

from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.learning.versions import request_learning
from catalog_review.flagging.review.decisions import decide
from catalog_review.flagging.review.ledger import Act
from tests.factories import make_fonds, run_jobs

NAMES = [
    a + b
    for a, b in itertools.product(
        ["Ash", "Brad", "Hart", "Mel", "Wood"], ["ley", "ford", "wick", "more", "ton", "by"]
    )
]
LETTERS = [f"Letter from Mr {name}" for name in NAMES]
PLAIN = [f"Accounts for {year}" for year in range(1900, 1930)]


def classified_fonds(titles=(*LETTERS, *PLAIN), title="Fictional papers"):
    fonds = make_fonds(title, titles)
    run_jobs()
    return fonds


def omissions(fonds):
    return Flag.objects.filter(fonds=fonds, code="Omission", current=True).order_by("pk")


def decide_first(count, fonds, verdict, user):
    ids = list(omissions(fonds).values_list("pk", flat=True)[:count])
    assert len(ids) == count
    return decide(ids, verdict, Act(user, "A fictional reason"))


def learn():
    request_learning()
    run_jobs()
