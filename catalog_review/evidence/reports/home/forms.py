from typing import Any

from django import forms

from catalog_review.core.accounts.models import User
from catalog_review.evidence.reports.fonds_table import COLUMNS, MINE, NOBODY, State
from catalog_review.evidence.reports.forms import NarrowingForm
from catalog_review.flagging.projects.scope import visible_projects
from catalog_review.flagging.review.models import Assignment


class CollectionsForm(NarrowingForm):
    name = forms.CharField(
        label="Title or reference", max_length=200, required=False, widget=forms.SearchInput
    )
    owner = forms.RegexField(
        rf"^({MINE}|{NOBODY}|[0-9]{{1,18}})$", required=False, widget=forms.Select
    )
    state = forms.ChoiceField(choices=[("", "Any state"), *State.choices], required=False)
    # A minus sign in front sorts from the highest down.
    sort = forms.ChoiceField(
        choices=[(sign + column, column) for column in COLUMNS for sign in ("", "-")],
        required=False,
        widget=forms.HiddenInput,
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.fields["project"].queryset = visible_projects(user)  # type: ignore[attr-defined]

    def offer(self, topics: list[str]) -> None:
        """Fill the menus, whose choices a filter need not be among."""
        owners = User.objects.filter(pk__in=Assignment.objects.values("reviewer"))
        menus: dict[str, list[tuple[Any, Any]]] = {
            "topic": [("", "All topics"), *((topic, topic) for topic in topics)],
            "owner": [("", "Anyone"), (MINE, "Me"), (NOBODY, "Nobody")]
            + [(each.pk, str(each)) for each in owners.order_by("name", "username")],
        }
        for name, choices in menus.items():
            self.fields[name].widget.choices = choices
