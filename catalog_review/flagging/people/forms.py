import re
import uuid

from django import forms

from catalog_review.catalog.forms import IdField
from catalog_review.flagging.people.models import Gender, Naming, Research, ResearchOutcome
from catalog_review.flagging.people.sightings import LONGEST_NAME
from catalog_review.flagging.people.wording import Style
from catalog_review.flagging.people.worklist import Cursor

LONGEST_NOTE = 5000
LONGEST_DATES = 60
LONGEST_LINK = 500


class WorklistForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_NAME)
    naming = forms.TypedChoiceField(choices=Naming.choices, coerce=int, required=False)
    outcome = forms.ChoiceField(choices=ResearchOutcome.choices, required=False)
    fonds = IdField()
    enslaved = forms.BooleanField(required=False)
    after = forms.RegexField(r"^\d\.\d{1,9}\.\d{1,18}$", required=False)

    def clean_after(self) -> Cursor | None:
        if not self.cleaned_data["after"]:
            return None
        naming, count, pk = map(int, self.cleaned_data["after"].split("."))
        return naming, count, pk


class PersonPageForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_NAME)
    start = IdField()


class WordsForm(forms.Form):
    words = forms.CharField(required=False, max_length=LONGEST_NAME)
    fonds = IdField()
    start = IdField()


class NewPersonForm(forms.Form):
    naming = forms.TypedChoiceField(
        label="How do these words name the person?", choices=Naming.choices, coerce=int
    )
    enslaved = forms.BooleanField(
        label="The descriptions say that this person was enslaved", required=False
    )


class ResearchForm(forms.ModelForm):
    outcome = forms.ChoiceField(
        label="What came of it",
        choices=[
            (ResearchOutcome.NAMED, ResearchOutcome.NAMED.label),
            (ResearchOutcome.NOT_FOUND, ResearchOutcome.NOT_FOUND.label),
            (ResearchOutcome.OPEN, "Still to research"),
            (ResearchOutcome.NOT_A_PERSON, ResearchOutcome.NOT_A_PERSON.label),
        ],
        widget=forms.RadioSelect,
    )
    name = forms.CharField(label="Fuller name", required=False, max_length=LONGEST_NAME)
    source = forms.CharField(
        label="Source, or where you looked",
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.Textarea({"rows": 2}),
    )
    life_dates = forms.CharField(
        label="Life dates", required=False, max_length=LONGEST_DATES, help_text="Such as 1850-1920."
    )
    authority = forms.CharField(
        label="Link to an authority record",
        required=False,
        max_length=LONGEST_LINK,
        widget=forms.URLInput,
        help_text="In VIAF, Wikidata or your own authority file.",
    )
    enslaved = forms.BooleanField(label="The source says that they were enslaved", required=False)
    gender = forms.ChoiceField(
        label="Gender, if the source states it",
        help_text="Never guess it from a forename or a job. Only the audits use it.",
        choices=[("", "Not recorded"), *Gender.choices],
        required=False,
    )
    note = forms.CharField(
        required=False, max_length=LONGEST_NOTE, widget=forms.Textarea({"rows": 2})
    )

    class Meta:
        model = Research
        fields = "outcome name source life_dates authority gender enslaved note".split()

    def main(self) -> list[forms.BoundField]:
        return list(self)[:3]

    def details(self) -> list[forms.BoundField]:
        """These are folded away, so that the usual entry fits the screen."""
        return list(self)[3:]

    def has_details(self) -> bool:
        return any(field.value() or field.errors for field in self.details())


class NameForm(forms.Form):
    style = forms.ChoiceField(choices=Style.choices, widget=forms.HiddenInput)
    batch = forms.UUIDField(initial=uuid.uuid4, widget=forms.HiddenInput)
    reason = forms.CharField(
        label="Reason for the revision",
        help_text="It is kept with each revision, with your name and the date.",
        widget=forms.Textarea({"rows": 2}),
    )


def ticked_ids(values: list[str]) -> list[int]:
    return [int(value) for value in values if re.fullmatch("[0-9]{1,18}", value)]
