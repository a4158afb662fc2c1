from catalog_review.core.jobs.registry import Event, job
from catalog_review.flagging.people.mentions import update_mentions

job("people.gather", "Gathering people", follows=Event.FLAGS_CHANGED)(update_mentions)
