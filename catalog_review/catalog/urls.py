from django.urls import path

from catalog_review.catalog import fonds_picker, search_views

urlpatterns = [
    path("fonds/matches/", fonds_picker.matches, name="fonds_matches"),
    path("search/", search_views.search_page, name="search"),
    path("search/download/", search_views.download, name="search_download"),
]
