from django.urls import path

from catalog_review.evidence.reports import views
from catalog_review.evidence.reports.document.urls import urlpatterns as document_pages

app_name = "reports"

SCOPES = {"index": "", "fonds": "fonds/<int:fonds_id>/", "unit": "units/<int:unit_id>/"}

urlpatterns = [
    *(path(start, views.dashboard, name=name) for name, start in SCOPES.items()),
    *(path(f"{start}parts/", views.parts, name="parts") for start in SCOPES.values()),
    *(
        path(f"{start}descriptions/", views.descriptions, name="descriptions")
        for start in SCOPES.values()
    ),
    *document_pages,
    path("model/", views.model, name="model"),
    path("recount/", views.recount, name="recount"),
]
