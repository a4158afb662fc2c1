from typing import Any

from django import forms

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.forms import IdField
from catalog_review.catalog.models import Fonds
from catalog_review.flagging.analysis.models import PRIORITIES
from catalog_review.flagging.terms.files.languages import LANGUAGES
from catalog_review.flagging.terms.files.notation import expand
from catalog_review.flagging.terms.models import Term, TermList
from classifiers.terms import NEARBY_WORDS


def _lines(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class _WithExceptedFonds(forms.ModelForm):
    excepted = forms.ModelMultipleChoiceField(
        Fonds.objects.all(),
        label="Leave out a collection",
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
    language = forms.ChoiceField(
        label="Look at descriptions in",
        choices=[("", "Every language"), *LANGUAGES],
        required=False,
        help_text="Inflections are found in English, Dutch, German, French and Italian.",
    )

    class Meta:
        model = TermList
        fields = ["name", "about", "active", "language"]
        labels = {
            "about": "Where it comes from and what it is for",
            "active": "Look for these terms in the catalogue",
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

    def clean(self) -> None:
        """Read "old maid(s)" as it is read in a file."""
        super().clean()
        values = self.cleaned_data
        wording = values.get("wording", "")
        if "wording" in self.changed_data and not values["headings_only"] and "--" not in wording:
            first, *others = expand(wording).forms or [wording]
            if others:
                values["wording"] = first
                values["other_forms"] = "\n".join([*others, values.get("other_forms", "")])

    class Meta:
        model = Term
        fields = [
            "wording",
            "other_forms",
            "category",
            "explanation",
            "suggestion",
            "advice",
            "priority",
            "headings_only",
            "except_phrases",
        ]
        labels = {
            "wording": "Term",
            "suggestion": "Suggested wording",
            "headings_only": "Look for it only as a subject or name heading",
            "except_phrases": "Exceptions",
        }
        help_texts = {
            "wording": "A word or a phrase. Capitals and a final full stop make no difference.",
            "other_forms": "Other spellings, one a line. Regular plurals are found without them.",
            "explanation": "Reviewers read this beside each flag.",
            "suggestion": "One wording to take the term's place. A key puts it in.",
            "advice": "What to do where no one wording is safe.",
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
            "advice": _lines(2),
            "except_phrases": _lines(3),
        }


class TrialForm(forms.Form):
    text = forms.CharField(label="Text to try", max_length=20_000, widget=_lines(4))


class BrowseForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    category = forms.CharField(required=False)
    priority = forms.ChoiceField(choices=PRIORITIES, required=False)
    after = IdField()


class FondsForm(forms.Form):
    fonds = forms.ModelChoiceField(Fonds.objects.all())
