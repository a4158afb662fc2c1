from django.urls import path

from catalog_review.flagging.projects import views

app_name = "projects"
urlpatterns = [
    path("", views.index, name="index"),
    path("new/", views.edit, name="new"),
    path("<int:project_id>/edit/", views.edit, name="edit"),
    path("<int:project_id>/delete/", views.delete, name="delete"),
]
