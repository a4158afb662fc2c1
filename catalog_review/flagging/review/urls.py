from django.urls import path

from catalog_review.flagging.review.views import (
    acting,
    bulk,
    history,
    house_templates,
    policy,
    proposals,
    queue,
    team,
    workbench,
)

app_name = "review"
urlpatterns = [
    path("", queue.index, name="index"),
    path("next/", queue.following, name="next"),
    path("repeated/", bulk.repeated, name="repeated"),
    path("together/", bulk.together, name="together"),
    path("descriptions/<int:field_id>/", workbench.description, name="field"),
    path("descriptions/<int:field_id>/decide/", acting.give_verdict, name="decide"),
    path("descriptions/<int:field_id>/flag/", acting.flag_words, name="flag"),
    path("descriptions/<int:field_id>/comment/", acting.comment, name="comment"),
    path("descriptions/<int:field_id>/propose/", acting.propose_wording, name="propose"),
    path("descriptions/<int:field_id>/history/", history.versions, name="history"),
    path("versions/<int:revision_id>/restore/", history.restore_version, name="restore"),
    path("versions/<int:revision_id>/restrict/", history.restrict_version, name="restrict"),
    path("proposals/", proposals.index, name="proposals"),
    path("proposals/<int:proposal_id>/", proposals.answer, name="proposal"),
    path("decisions/", team.actions, name="actions"),
    path("undo/", team.undo_action, name="undo"),
    path("policy/", policy.index, name="policy"),
    path("policy/change/", policy.change, name="change_policy"),
    path("templates/", house_templates.index, name="templates"),
    path("templates/edit/", house_templates.edit, name="edit_templates"),
    path("assignments/", team.assignments, name="assignments"),
]
