from catalog_review.core.jobs.registry import Event, job
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.people.marriages import update_marriages
from catalog_review.flagging.people.mentions import update_mentions


@job("people.gather", "Gathering people", follows=Event.FLAGS_CHANGED)
def gather(run: Run) -> None:
    fields = update_mentions(run)
    update_marriages(run, {sighted.field_id: sighted.text for sighted in fields})
