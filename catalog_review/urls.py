from django.urls import include, path

from catalog_review.catalog.urls import urlpatterns as catalog_pages
from catalog_review.evidence.reports.home.views import home
from catalog_review.flagging.analysis.views import retry
from catalog_review.flagging.reading.urls import document_pages
from catalog_review.operations.removal.views import remove
from catalog_review.operations.server.views import healthz

handler500 = "catalog_review.operations.server.views.fault"

# The home page shows counts and a unit's page flags, which the catalogue's own layer cannot import.
catalog = [path("", home, name="home"), *catalog_pages, *document_pages]

urlpatterns = [
    path("", include((catalog, "catalog"))),
    path("account/", include("catalog_review.core.accounts.urls")),
    path("api/", include("catalog_review.operations.api.urls")),
    path("audits/", include("catalog_review.evidence.audits.urls")),
    path("dashboard/", include("catalog_review.evidence.reports.urls")),
    path("exchange/", include("catalog_review.transfer.exchange.urls")),
    path("exchange/sources/<int:source_id>/remove/", remove, name="remove_source"),
    path("guide/", include("catalog_review.flagging.guidelines.urls")),
    path("headings/", include("catalog_review.flagging.headings.urls")),
    path("jobs/", include("catalog_review.core.jobs.urls")),
    path("jobs/not-assessed/retry/", retry, name="retry_failures"),
    path("learning/", include("catalog_review.flagging.learning.urls")),
    path("people/", include("catalog_review.flagging.people.urls")),
    path("projects/", include("catalog_review.flagging.projects.urls")),
    path("read/", include("catalog_review.flagging.reading.urls")),
    path("remote/", include("catalog_review.transfer.remote.urls")),
    path("review/", include("catalog_review.flagging.review.urls")),
    path("terms/", include("catalog_review.flagging.terms.urls")),
    path("healthz", healthz, name="healthz"),
]
