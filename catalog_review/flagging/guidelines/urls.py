from django.urls import path

from catalog_review.flagging.guidelines.views import checker, examples, pages, writing

app_name = "guidelines"
urlpatterns = [
    path("", pages.index, name="index"),
    path("whole/", pages.whole, name="whole"),
    path("check/", checker.checker, name="checker"),
    path("readers/", writing.readers, name="readers"),
    path("new/", writing.edit, name="new"),
    path("pages/<slug:slug>/", pages.page, name="page"),
    path("pages/<slug:slug>/edit/", writing.edit, name="edit"),
    path("pages/<slug:slug>/history/", writing.history, name="history"),
    path("pages/<slug:slug>/history/<int:sequence>/restore/", writing.restore, name="restore"),
    path("pages/<slug:slug>/history/<slug:step>/", writing.take_step, name="step"),
    path("decisions/<int:decision_id>/add/", examples.add, name="add_example"),
    path("examples/<int:example_id>/explain/", examples.explain, name="explain_example"),
    path("examples/<int:example_id>/remove/", examples.remove, name="remove_example"),
]
