from catalog_review.core.jobs.registry import job
from catalog_review.operations.removal.removing import REMOVE, carry_out

job(REMOVE, "Removing a file for good")(carry_out)
