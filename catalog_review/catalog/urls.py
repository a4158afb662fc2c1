from django.urls import path

from catalog_review.catalog import fonds_picker, search_views, views

urlpatterns = [
    path("fonds/matches/", fonds_picker.matches, name="fonds_matches"),
    path("fonds/<int:fonds_id>/", views.fonds_page, name="fonds"),
    path("units/<int:unit_id>/", views.unit_page, name="unit"),
    path("units/<int:unit_id>/branch/", views.branch, name="branch"),
    path("search/", search_views.search_page, name="search"),
    path("search/download/", search_views.download, name="search_download"),
]
