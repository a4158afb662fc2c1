from django.urls import path

from catalog_review.flagging.headings.views import headings, mappings

app_name = "headings"
urlpatterns = [
    path("", headings.index, name="index"),
    path("heading/", headings.heading, name="heading"),
    path("of/<int:field_id>/", headings.of_field, name="of_field"),
    path("outdated/", headings.outdated, name="outdated"),
    path("undo/", headings.undo, name="undo"),
    path("known/", mappings.known, name="known"),
    path("import/", mappings.import_file, name="import"),
]
