from catalog_review.core.jobs.registry import job
from catalog_review.operations.removal.removing import REMOVE, run_removal

job(REMOVE, "Removing a file for good")(run_removal)
