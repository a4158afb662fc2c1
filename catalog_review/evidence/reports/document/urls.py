"""These addresses are under /dashboard/, and their names in the `reports` namespace."""

from django.urls import path

from catalog_review.evidence.reports.document import views

urlpatterns = [
    path("fonds/<int:fonds_id>/statement/", views.statement, name="statement"),
    path("report/", views.report, name="report"),
]
