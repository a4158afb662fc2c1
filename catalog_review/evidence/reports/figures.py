"""Look up the flags by topic of the catalogue, a fonds or a project, as one person may see them."""

from django.db.models import F, Sum

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.models import User
from catalog_review.evidence.reports.counts.rollups import CATALOGUE
from catalog_review.evidence.reports.counts.tallies import Figures, Tally, stored_tallies
from catalog_review.evidence.reports.jobs import catch_up
from catalog_review.flagging.projects.models import Project


def figures_of(subject: Fonds | Project | None, user: User) -> Figures:
    catch_up()
    topics = subject.topics if isinstance(subject, Project) else []
    rows = stored_tallies(topics, public=not user.is_archivist)
    if isinstance(subject, Project) and not subject.has_every_fonds:
        rows = rows.filter(scope__in=subject.fonds.values(scope=-F("pk")))
    else:
        rows = rows.filter(scope=-subject.pk if isinstance(subject, Fonds) else CATALOGUE)
    sums = rows.values_list("topic").annotate(*map(Sum, Tally._fields))
    return Figures.from_tallies({topic: Tally(*figures) for topic, *figures in sums})
