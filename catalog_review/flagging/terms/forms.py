from typing import Any

from django import forms

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.forms import IdField
from catalog_review.catalog.models import Fonds
from catalog_review.flagging.analysis.models import PRIORITIES
from catalog_review.flagging.terms.files import MOST_BYTES
from catalog_review.flagging.terms.models import LONGEST_CATEGORY, Term, TermList
from classifiers.terms import NEARBY_WORDS


def _lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class _WithExceptedFonds(forms.ModelForm):
    excepted = forms.ModelMultipleChoiceField(
        Fonds.objects.all(),
        label="Leave out a fonds",
        required=False,
        widget=FondsPicker(many=True),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        if self.instance.pk:
            self.initial["excepted"] = self.instance.except_fonds.all()

    @property
    def excepted_fonds(self) -> list[Fonds]:
        return list(self.cleaned_data["excepted"])


class ListForm(_WithExceptedFonds):
    class Meta:
        model = TermList
        fields = ["name", "about", "active", "language"]
        labels = {
            "about": "Where it comes from and what it is for",
            "active": "Look for these terms in the catalogue",
            "language": "Language, as a code such as en",
        }
        widgets = {"about": _lines(4)}


class TermForm(_WithExceptedFonds):
    priority = forms.ChoiceField(
        choices=PRIORITIES,
        required=False,
        help_text=(
            "High for a slur or a euphemism for violence, medium for dated wording. "
            "Low flags are counted, but stay out of the queue."
        ),
    )

    def clean_priority(self) -> str:
        return self.cleaned_data["priority"] or self.instance.priority

    class Meta:
        model = Term
        fields = [
            "wording",
            "other_forms",
            "category",
            "explanation",
            "suggestion",
            "priority",
            "except_phrases",
        ]
        labels = {
            "wording": "Term",
            "suggestion": "Suggested wording",
            "except_phrases": "Exceptions",
        }
        help_texts = {
            "wording": "A word or a phrase. Capitals and a final full stop make no difference.",
            "other_forms": "Plurals and other spellings, one a line. Only whole words match.",
            "explanation": "Reviewers read this beside each flag.",
            "except_phrases": (
                "One a line. A phrase that contains the term, such as “fat cattle”, excepts that "
                f"phrase. Any other, such as “sheep”, excepts the term within {NEARBY_WORDS} words."
            ),
        }
        widgets = {
            "other_forms": _lines(3),
            "category": forms.TextInput({"list": "categories"}),
            "explanation": _lines(3),
            "suggestion": forms.TextInput,
            "except_phrases": _lines(3),
        }


class ImportForm(forms.Form):
    file = forms.FileField(help_text=f"CSV, XLSX or plain text, up to {MOST_BYTES // 1024**2} MB.")
    name = forms.CharField(
        label="Name of the list",
        help_text="Leave it empty to use the file's name. An existing list is added to.",
        max_length=LONGEST_CATEGORY,
        required=False,
    )
    category = forms.CharField(
        label="Category for terms that have none",
        help_text="Leave it empty to use the list's name.",
        max_length=LONGEST_CATEGORY,
        required=False,
    )


class TrialForm(forms.Form):
    text = forms.CharField(label="Text to try", max_length=20_000, widget=_lines(4))


class BrowseForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    category = forms.CharField(required=False)
    after = IdField()


class FondsForm(forms.Form):
    fonds = forms.ModelChoiceField(Fonds.objects.all())
