from typing import Any

from django import forms

from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.text import clean_text
from catalog_review.flagging.guidelines.checking import FIELD_CHOICES
from catalog_review.flagging.guidelines.models import Readership

LONGEST_DRAFT = 20_000
LONGEST_PAGE = 50_000


class LongText(forms.CharField):
    """It has no maxlength attribute, with which a browser would silently cut pasted text short."""

    widget = forms.Textarea

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"dir": "auto"}

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class DraftForm(forms.Form):
    text = LongText(
        label="Your description",
        required=False,
        max_length=LONGEST_DRAFT,
        error_messages={
            "max_length": f"The checker reads up to {LONGEST_DRAFT:,} characters at once. "
            "Check this text a part at a time."
        },
    )
    element = forms.ChoiceField(label="Field", choices=FIELD_CHOICES, initial="scope")

    def clean_text(self) -> str:
        try:
            return clean_text(self.cleaned_data["text"])
        except FormatError as error:
            raise forms.ValidationError(str(error)) from error


class PageForm(forms.Form):
    title = forms.CharField(max_length=120)
    body = LongText(
        label="Text",
        max_length=LONGEST_PAGE,
        help_text="The first paragraph is the summary in the contents and in the draft checker.",
    )
    note = forms.CharField(label="What you changed (optional)", max_length=300, required=False)
    stamp = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())


class ExplanationForm(forms.Form):
    explanation = LongText(max_length=2000, required=False)


class ReadershipForm(forms.Form):
    readership = forms.TypedChoiceField(
        label="Who may read the guide",
        choices=Readership.choices,
        coerce=lambda value: Readership(int(value)),
        widget=forms.RadioSelect,
    )
