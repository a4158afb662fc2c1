from django.urls import path

from catalog_review.evidence.reports import views

app_name = "reports"

SCOPES = {"index": "", "fonds": "fonds/<int:fonds_id>/", "unit": "units/<int:unit_id>/"}

urlpatterns = [
    *(path(start, views.dashboard, name=name) for name, start in SCOPES.items()),
    *(path(f"{start}parts/", views.parts, name="parts") for start in SCOPES.values()),
    *(
        path(f"{start}descriptions/", views.descriptions, name="descriptions")
        for start in SCOPES.values()
    ),
    path("fonds/<int:fonds_id>/statement/", views.statement, name="statement"),
    path("model/", views.model, name="model"),
    path("report/", views.report, name="report"),
    path("recount/", views.recount, name="recount"),
]
