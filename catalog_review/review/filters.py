"""The queue's query parameters, which other pages link to and downloads share."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Q, QuerySet
from django.urls import reverse

from catalog_review.accounts.models import User
from catalog_review.analysis.flags import visible_flags
from catalog_review.analysis.models import PENDING, STANDING, UPHELD, Flag, Origin, Status
from catalog_review.catalog.models import Unit
from catalog_review.catalog.paths import subtree_range
from catalog_review.catalog.visibility import visible_fonds, visible_units
from catalog_review.errors import Refused
from catalog_review.formats.elements import ELEMENTS
from catalog_review.review.models import Assignment
from classifiers.kinds import KINDS

STATUS_GROUPS: dict[str, tuple[str, ...]] = {
    "pending": PENDING,
    "decided": (*UPHELD, Status.DISMISSED),
    "upheld": UPHELD,
    "all": tuple(Status.values),
}
STATUS_CHOICES = [
    *Status.choices,
    ("pending", "All that are not yet decided"),
    ("decided", "All that are decided"),
    ("upheld", "All that were upheld"),
    ("all", "Any status"),
]
# The column of Flag that each parameter must equal.
COLUMNS = {
    "phrase": "fingerprint",
    "fonds": "fonds",
    "kind": "kind",
    "code": "code",
    "element": "element",
    "origin": "origin",
}


def queue_url(**parameters: Any) -> str:
    return f"{reverse('review:index')}?{urlencode(parameters)}"


def _choice(label: str, anything: str, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", anything), *choices], required=False)


def _year(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=9999, required=False)


class QueueFilter(forms.Form):
    fonds = forms.ModelChoiceField(None, required=False, widget=forms.Select)
    unit = forms.ModelChoiceField(None, required=False, widget=forms.HiddenInput)
    code = forms.CharField(max_length=120, required=False, widget=forms.Select)
    kind = _choice("Kind", "Any kind", [(kind.slug, kind.label) for kind in KINDS.values()])
    element = _choice("Field", "Any field", ELEMENTS.items())
    status = forms.ChoiceField(choices=STATUS_CHOICES, required=False)
    origin = _choice("Found by", "Anything", Origin.choices)
    phrase = forms.RegexField(r"^[0-9a-f]{32}$", required=False, widget=forms.HiddenInput)
    written_from = _year("Worded from")
    written_to = _year("Worded up to")
    undated = forms.BooleanField(label="Wording has no date", required=False)
    mine = forms.BooleanField(label="Assigned or referred to me", required=False)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.user = user
        self.fields["fonds"].queryset = visible_fonds(user)  # type: ignore[attr-defined]
        self.fields["unit"].queryset = visible_units(user)  # type: ignore[attr-defined]

    @property
    def asked(self) -> dict[str, Any]:
        """The filters that are set. A filter that cannot be read is refused, not ignored."""
        if not self.is_valid():
            name, problems = next(iter(self.errors.items()))
            raise Refused(f"The filter “{name}” could not be read. {problems[0]}")
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if value is not False and value not in (None, "")
        }

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: getattr(value, "pk", value) for name, value in self.asked.items()}

    @property
    def statuses(self) -> tuple[str, ...]:
        default = "pending" if "mine" in self.asked else Status.OPEN
        status = self.asked.get("status", default)
        return STATUS_GROUPS.get(status, (status,))

    def equalities(self) -> dict[str, Any]:
        """Values by column. Each column has an index in the queue's order."""
        asked = self.parameters
        if unit := self.asked.get("unit"):
            asked.setdefault("fonds", unit.fonds_id)
        return {column: asked[name] for name, column in COLUMNS.items() if name in asked}

    def ranges(self) -> list[Q]:
        """The conditions for which no index has the queue's order."""
        asked, ranges = self.asked, []
        if unit := asked.get("unit"):
            subtree = Unit.objects.filter(path__range=subtree_range(unit.path))
            ranges.append(Q(unit__in=subtree.values("pk")))
        if "written_from" in asked or "written_to" in asked:
            years = asked.get("written_from", 0), asked.get("written_to", 9999)
            ranges.append(Q(written_year__range=years))
        if "undated" in asked:
            ranges.append(Q(written_year=None))
        return ranges

    def mine_condition(self) -> Q:
        assigned = Assignment.objects.filter(reviewer=self.user).values("fonds")
        return Q(fonds__in=assigned) | Q(referred_to=self.user) if "mine" in self.asked else Q()

    def flags(self) -> QuerySet[Flag]:
        """Every flag that matches and that this person may see, in no order."""
        return visible_flags(self.user).filter(
            STANDING,
            self.mine_condition(),
            *self.ranges(),
            status__in=self.statuses,
            **self.equalities(),
        )
