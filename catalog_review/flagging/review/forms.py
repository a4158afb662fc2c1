import json
import re
from operator import itemgetter
from typing import Any
from uuid import uuid5

from django import forms

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.flagging.analysis.models import Policy, Status, Treatment
from catalog_review.flagging.review.decisions import NOTE_ELEMENTS, OTHER_CONCERN, TOPIC_CODES
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Voice
from catalog_review.flagging.review.policy import PolicyChange
from catalog_review.flagging.review.teamwork import reviewers
from classifiers.codes import BIAS_CODES
from classifiers.kinds import KINDS
from classifiers.topics import GENDER, topic_of

# Each choice is a code, or a code and a kind.
CONCERNS = {
    "Harmful or outdated wording": {f"{code}|": topic_of(code) for code in TOPIC_CODES},
    **{
        f"{GENDER}: {code.lower()}": {
            **{
                f"{code}|{kind.slug}": kind.label
                for kind in KINDS.values()
                if code in kind.codes and kind.slug != "weighted-words"
            },
            f"{code}|": f"Another {code.lower()}",
        }
        for code in BIAS_CODES
    },
    "Something else": {f"{OTHER_CONCERN}|": OTHER_CONCERN},
}
BULK_VERDICTS = {
    Status.DISMISSED: "Not an issue",
    Status.CONFIRMED: "Confirm, to fix later",
    Status.REVISED: "Revise",
    Status.CONTEXT: "Add context",
    Status.KEPT: "Keep as it is",
    Status.WARNED: "Content warning",
    Status.RESEARCH: "Needs research",
    Status.REFERRED: "Refer to a colleague",
    Status.POSTPONED: "Postpone",
    Status.OPEN: "Put back in the queue",
}


def _id(required: bool = False) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**63 - 1, required=required)


class Ids(forms.Field):
    """Several values, each with any number of ids."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [int(pk) for pk in re.findall(r"\b[0-9]{1,18}\b", " ".join(value or ()))]


class StrictForm(forms.Form):
    """For values that pages fill in themselves, where a bad one is refused outright."""

    @property
    def values(self) -> dict[str, Any]:
        if not self.is_valid():
            name, problems = next(iter(self.errors.items()))
            where = "" if name == "__all__" else f"“{name.replace('_', ' ').capitalize()}”: "
            raise Refused(f"{where}{problems[0]}")
        return self.cleaned_data


class PlaceForm(StrictForm):
    """Where in the queue a page is."""

    field = _id()
    flag = _id()
    before = _id()
    # Flags that were dealt with together with `flag`.
    also = Ids(required=False)


class DayForm(StrictForm):
    on = forms.DateField(required=False)
    old = _id()
    new = _id()


class ActForm(StrictForm):
    # Made afresh for each page, so that sending one form twice acts once.
    token = forms.UUIDField()
    note = forms.CharField(required=False)
    text = forms.CharField(required=False)
    voice = forms.ChoiceField(choices=Voice, required=False)
    seconds = forms.FloatField(required=False)
    based_on = _id()

    def act(self, author: User) -> Act:
        values = self.values
        sent = {name: str(value) for name, value in values.items() if name != "seconds"}
        batch = uuid5(values["token"], json.dumps([author.pk, sent]))
        return Act(author, values["note"], values["voice"], values["seconds"], batch)


class VerdictForm(ActForm):
    verdict = forms.ChoiceField(choices=Status)
    colleague = forms.ModelChoiceField(reviewers(), required=False)
    flag = _id()
    # The flag's status when the page was made.
    seen = forms.ChoiceField(choices=Status, required=False)
    # Other flags of the description that get the same verdict.
    also = Ids(required=False)

    @property
    def flag_ids(self) -> list[int]:
        values = self.values
        return [values["flag"], *values["also"]] if values["flag"] else []


class ProposalForm(ActForm):
    flag = _id()


class FlagForm(StrictForm):
    words = forms.CharField(required=False)
    start = _id()
    concern = forms.ChoiceField(choices=CONCERNS)
    note = forms.CharField(required=False)


class Choices(forms.Field):
    """Ticked groups of flags, as the revision on show by flag id."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, int]:
        pairs = re.findall(r"\b([0-9]{1,18}):([0-9]{1,18})\b", " ".join(value or ()))
        return {int(flag_id): int(revision_id) for flag_id, revision_id in pairs}


class BulkForm(ActForm):
    verdict = forms.ChoiceField(choices=BULK_VERDICTS)
    colleague = forms.ModelChoiceField(reviewers(), required=False)
    chosen = Choices(required=False)

    def clean(self) -> None:
        """Say what is missing before the preview, not after it."""
        values = self.cleaned_data
        verdict = values.get("verdict")
        if not values.get("chosen"):
            raise forms.ValidationError("Tick at least one description.")
        if verdict in (Status.REVISED, *NOTE_ELEMENTS) and not values.get("text"):
            raise forms.ValidationError("Write the wording to use.")
        if verdict in (Status.REVISED, Status.KEPT) and not values.get("note"):
            raise forms.ValidationError("Give the reason.")
        if verdict == Status.REFERRED and not values.get("colleague"):
            raise forms.ValidationError("Choose the colleague.")


class UndoForm(StrictForm):
    batch = forms.UUIDField()
    back = forms.CharField(required=False)


class RestrictionForm(StrictForm):
    note = forms.CharField(required=False)
    lift = forms.BooleanField(required=False)


class PolicyForm(StrictForm):
    kind = forms.ChoiceField(label="Kind of flag")
    fonds = forms.ModelChoiceField(
        Fonds.objects.all(),
        label="Where",
        required=False,
        widget=FondsPicker("The whole archive, or type a collection"),
    )
    treatment = forms.ChoiceField(
        label="What to do",
        choices=[*Treatment.choices, ("", "Take back the policy")],
        required=False,
        initial=Treatment.LOW,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        # A policy can be taken back even if this release has dropped its kind.
        kinds = {slug: slug for slug in Policy.objects.values_list("kind", flat=True)}
        kinds |= {kind.slug: kind.label for kind in KINDS.values()}
        self.fields["kind"].choices = sorted(kinds.items(), key=itemgetter(1))  # type: ignore[attr-defined]

    @property
    def change(self) -> PolicyChange:
        return PolicyChange(**self.values)
