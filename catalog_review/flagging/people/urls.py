from django.urls import path

from catalog_review.flagging.people import views

app_name = "people"
urlpatterns = [
    path("", views.index, name="index"),
    path("download/", views.download, name="download"),
    path("add/", views.add_mentions, name="add"),
    path("<int:person_id>/add/", views.add_mentions, name="add_mentions"),
    path("<int:person_id>/", views.person_page, name="person"),
    path("<int:person_id>/merge/", views.merge, name="merge"),
    path("<int:person_id>/unmerge/<int:merged_id>/", views.unmerge, name="unmerge"),
    path("<int:person_id>/split/", views.split, name="split"),
    path("<int:person_id>/name/", views.give_name, name="give_name"),
    path("of-flag/<int:flag_id>/", views.person_of_flag, name="of_flag"),
]
