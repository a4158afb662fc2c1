from catalog_review.jobs.registry import job
from catalog_review.removal.removing import REMOVE, carry_out

job(REMOVE, "Removing a file for good")(carry_out)
