from django.urls import path

from . import scheme_views, views

app_name = "audits"
urlpatterns = [
    path("", views.index, name="index"),
    *(path(f"{name}/", views.start, {"name": name}, name=name) for name in views.FORMS),
    path("<int:audit_id>/", views.result, name="result"),
    path("<int:audit_id>/again/", views.again, name="again"),
    path("<int:audit_id>/delete/", views.discard, name="discard"),
    path("<int:audit_id>/json/", views.download, {"kind": "json"}, name="json"),
    path("<int:audit_id>/xlsx/", views.download, {"kind": "xlsx"}, name="xlsx"),
    path("schemes/upload/", scheme_views.upload, name="upload"),
    path("schemes/<int:scheme_id>/", scheme_views.scheme_page, name="scheme"),
    path("schemes/<int:scheme_id>/tag/", scheme_views.tag, name="tag"),
    path("schemes/<int:scheme_id>/groups/", scheme_views.name_groups, name="groups"),
    path("schemes/<int:scheme_id>/delete/", scheme_views.delete, name="delete"),
]
