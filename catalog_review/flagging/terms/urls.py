from django.urls import path

from catalog_review.flagging.terms import import_page, views

app_name = "terms"
urlpatterns = [
    path("", views.index, name="index"),
    path("import/", import_page.import_list, name="import"),
    path("lists/new/", views.edit_list, name="new_list"),
    path("lists/<int:list_id>/", views.list_page, name="list"),
    path("lists/<int:list_id>/edit/", views.edit_list, name="edit_list"),
    path("lists/<int:list_id>/delete/", views.delete_list, name="delete_list"),
    path("lists/<int:list_id>/download/", views.download, name="download"),
    path("lists/<int:list_id>/add/", views.add_term, name="add_term"),
    path("<int:term_id>/", views.term_page, name="term"),
    path("<int:term_id>/edit/", views.edit_term, name="edit_term"),
    path("<int:term_id>/except/", views.except_in_fonds, name="except_in_fonds"),
    path("<int:term_id>/copy-exceptions/", views.copy_exceptions, name="copy_exceptions"),
    path("<int:term_id>/delete/", views.delete_term, name="delete_term"),
    path("of-flag/<int:flag_id>/", views.term_of_flag, name="of_flag"),
]
