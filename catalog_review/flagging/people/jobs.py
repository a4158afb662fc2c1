from catalog_review.core.jobs.registry import Event, job
from catalog_review.flagging.people.gathering import gather_units

job("people.gather", "Gathering people", follows=Event.FLAGS_CHANGED)(gather_units)
