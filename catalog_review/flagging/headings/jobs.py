from catalog_review.core.jobs.registry import Event, job
from catalog_review.core.jobs.run import Run
from catalog_review.flagging.headings.index import index_units

INDEX = "headings.index"


@job(INDEX, "Listing headings", follows=Event.FLAGS_CHANGED)
def index(run: Run) -> None:
    with run.step():
        index_units(run.payload["units"])
