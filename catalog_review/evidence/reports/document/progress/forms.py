from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models.functions import Lower

from catalog_review.evidence.reports.document.progress.coverage import Coverage
from catalog_review.flagging.projects.models import Project

# With these limits the report keeps to two pages.
LONGEST_TEXT = 700
MOST_LINES = 3


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        validators=[MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 12, 31))],
    )


class CoverageForm(forms.Form):
    project = forms.ModelChoiceField(
        Project.objects.order_by(Lower("name")), required=False, empty_label="The whole catalogue"
    )
    start = _day("From")
    end = _day("To")

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start and end and end < start:
            self.add_error("end", "The period ends before it starts.")

    @property
    def coverage(self) -> Coverage:
        return Coverage(*(self.cleaned_data.get(name) for name in ("project", "start", "end")))


class Paragraphs(forms.CharField):
    """Each line is a paragraph."""

    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 6})
        super().__init__(max_length=LONGEST_TEXT, required=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        lines = [" ".join(line.split()) for line in (value or "").splitlines() if line.strip()]
        if len(lines) > MOST_LINES:
            raise forms.ValidationError(f"Only {MOST_LINES} paragraphs fit. Join some together.")
        return "\n".join(lines)


class TextForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    title = forms.CharField(max_length=80, required=False)
    opening = Paragraphs(
        label="Introduction",
        help_text=f"Why you are doing this work. Up to {LONGEST_TEXT} characters.",
    )
    closing = Paragraphs(
        label="What comes next",
        help_text=f"Your plans, your thanks and whom to contact. Up to {LONGEST_TEXT} characters.",
    )


class ExampleForm(forms.Form):
    add = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    remove = forms.IntegerField(required=False)
