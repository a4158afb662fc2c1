from typing import Any

from django import forms

from catalog_review.core.errors import Refused
from catalog_review.flagging.projects.models import Project


class NarrowingForm(forms.Form):
    """The project and the topic to which a dashboard or the home page is narrowed."""

    project = forms.ModelChoiceField(
        Project.objects.all(),
        required=False,
        empty_label="Any project",
        error_messages={"invalid_choice": "There is no such project. It may have been deleted."},
    )
    topic = forms.CharField(max_length=120, required=False, strip=False, widget=forms.Select)

    def asked(self) -> dict[str, Any]:
        """A filter that cannot be read is refused, not ignored."""
        for name, problems in self.errors.items():
            raise Refused(f"The filter “{name}” could not be read. {problems[0]}")
        return self.cleaned_data
