from django.urls import path

from catalog_review.flagging.reading.views import collection, document, editing

# These belong to the `catalog` namespace, whose own layer cannot import flags.
document_pages = [
    path("fonds/<int:fonds_id>/", document.fonds_page, name="fonds"),
    path("units/<int:unit_id>/", document.unit_page, name="unit"),
    path("units/<int:unit_id>/branch/", document.branch, name="branch"),
]

app_name = "reading"
urlpatterns = [
    path("descriptions/<int:field_id>/edit/", editing.edit, name="edit"),
    path("units/<int:unit_id>/note/", editing.add_note, name="note"),
    path("fonds/<int:fonds_id>/rename/", collection.rename_fonds, name="rename"),
    path("fonds/<int:fonds_id>/sign-off/", collection.sign_off_page, name="sign_off"),
    path("fonds/<int:fonds_id>/reopen/", collection.reopen_fonds, name="reopen"),
]
