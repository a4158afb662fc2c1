from django.urls import include, path

from catalog_review.analysis.views import retry
from catalog_review.removal.views import remove
from catalog_review.server.views import healthz

handler500 = "catalog_review.server.views.fault"

urlpatterns = [
    path("", include("catalog_review.catalog.urls")),
    path("account/", include("catalog_review.accounts.urls")),
    path("api/", include("catalog_review.api.urls")),
    path("audits/", include("catalog_review.audits.urls")),
    path("dashboard/", include("catalog_review.reports.urls")),
    path("exchange/", include("catalog_review.exchange.urls")),
    path("exchange/sources/<int:source_id>/remove/", remove, name="remove_source"),
    path("guide/", include("catalog_review.guidelines.urls")),
    path("jobs/", include("catalog_review.jobs.urls")),
    path("jobs/not-assessed/retry/", retry, name="retry_failures"),
    path("learning/", include("catalog_review.learning.urls")),
    path("people/", include("catalog_review.people.urls")),
    path("remote/", include("catalog_review.remote.urls")),
    path("review/", include("catalog_review.review.urls")),
    path("terms/", include("catalog_review.terms.urls")),
    path("healthz", healthz, name="healthz"),
]
