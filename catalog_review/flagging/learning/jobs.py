from catalog_review.core.jobs.models import Lane
from catalog_review.core.jobs.registry import job, periodic
from catalog_review.flagging.learning.drawing import draw
from catalog_review.flagging.learning.rounds import DRAW
from catalog_review.flagging.learning.versions import LEARN, learn_from_decisions, learn_when_due

job(LEARN, "Learning from decisions")(learn_from_decisions)
job(DRAW, "Choosing descriptions to ask about", Lane.INTERACTIVE)(draw)
periodic(learn_when_due)
