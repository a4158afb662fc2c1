from catalog_review.jobs.registry import Event, job
from catalog_review.people.gathering import gather_units

job("people.gather", "Gathering people", follows=Event.FINDINGS_CHANGED)(gather_units)
