"""These addresses are under /dashboard/, and their names in the `reports` namespace."""

from django.urls import path

from catalog_review.evidence.reports.document import views
from catalog_review.evidence.reports.document.progress import views as progress

urlpatterns = [
    path("fonds/<int:fonds_id>/statement/", views.statement, name="statement"),
    path("report/", views.report, name="report"),
    path("report/progress/", progress.report, name="progress"),
    path("report/progress/text/", progress.text, name="progress_text"),
    path("report/progress/examples/", progress.examples, name="progress_examples"),
]
