from django import forms
from django.utils.http import url_has_allowed_host_and_scheme

from catalog_review.catalog.forms import IdField
from catalog_review.flagging.review.decisions import NOTE_ELEMENTS
from catalog_review.flagging.review.forms import ActForm, StrictForm


class PageForm(StrictForm):
    start = IdField()
    before = IdField()
    on = forms.DateField(required=False)


class EditForm(ActForm):
    # The page of the document that was being read.
    back = forms.CharField(required=False)

    def clean_back(self) -> str:
        back = self.cleaned_data["back"].partition("#")[0]
        return back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else ""


class NoteForm(EditForm):
    kind = forms.ChoiceField(choices=list(NOTE_ELEMENTS.items()))
    internal = forms.BooleanField(required=False)


class RenameForm(StrictForm):
    name = forms.CharField(required=False)
    based_on = forms.CharField(required=False)
    reset = forms.BooleanField(required=False)


class SignOffForm(StrictForm):
    note = forms.CharField(required=False)
    based_on = forms.CharField(required=False)
    undecided = IdField()
    describe_whole = forms.BooleanField(required=False)
