from django.urls import path

from catalog_review.catalog import views

urlpatterns = [
    path("fonds/<int:fonds_id>/", views.fonds_page, name="fonds"),
    path("units/<int:unit_id>/", views.unit_page, name="unit"),
    path("units/<int:unit_id>/branch/", views.branch, name="branch"),
    path("search/", views.search_page, name="search"),
]
