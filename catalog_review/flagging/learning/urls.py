from django.urls import path

from catalog_review.flagging.learning import views

app_name = "learning"
urlpatterns = [
    path("", views.index, name="index"),
    path("models/", views.history, name="history"),
    path("models/learn/", views.learn_now, name="learn"),
    path("models/resume/", views.resume, name="resume"),
    path("models/<int:pk>/", views.changes, name="changes"),
    path("models/<int:pk>/use/", views.roll_back, name="roll_back"),
    path("teach/", views.teach, name="teach"),
    path("spot-check/", views.spot_check, name="spot_check"),
    path("rounds/<int:pk>/", views.round_page, name="round"),
    path("rounds/<int:pk>/finish/", views.finish, name="finish"),
    path("rounds/<int:pk>/discard/", views.discard, name="discard"),
    path("rounds/<int:round_pk>/<int:pk>/", views.question_page, name="question"),
]
