from catalog_review.core.jobs.models import Lane
from catalog_review.core.jobs.registry import job, periodic
from catalog_review.flagging.learning.drawing import draw
from catalog_review.flagging.learning.rounds import DRAW
from catalog_review.flagging.learning.term_senses import (
    LEARN_SENSES,
    learn_senses_when_due,
    learn_term_senses,
)
from catalog_review.flagging.learning.versions import LEARN, learn_from_decisions, learn_when_due

job(LEARN, "Learning from decisions")(learn_from_decisions)
job(DRAW, "Choosing descriptions to ask about", Lane.INTERACTIVE)(draw)
periodic(learn_when_due)
job(LEARN_SENSES, "Learning what terms mean here")(learn_term_senses)
periodic(learn_senses_when_due)
