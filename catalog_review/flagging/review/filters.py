"""The queue's query parameters, which other pages link to and downloads share."""

from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import Q, QuerySet
from django.urls import reverse

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.paths import subtree_range
from catalog_review.catalog.ranking import Query
from catalog_review.catalog.search_results import listed_units, unit_matches
from catalog_review.catalog.visibility import visible_fonds, visible_units
from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import PENDING, STANDING, UPHELD, Flag, Origin, Status
from catalog_review.flagging.analysis.ranks import rank_range
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.projects.scope import in_project_fonds, project_codes, visible_projects
from catalog_review.flagging.review.models import Assignment
from classifiers.contract import Priority
from classifiers.kinds import KINDS
from classifiers.topics import codes_of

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
# The highest and lowest priority that each value of the filter keeps.
PRIORITY_GROUPS: dict[str, tuple[str, str]] = {
    "queued": (Priority.HIGH, Priority.MEDIUM),
    **{priority.value: (priority, priority) for priority in Priority},
    "all": (Priority.HIGH, Priority.LOW),
}
# The column of Flag that each parameter must equal.
COLUMNS = {
    "text": "text_digest",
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


def _digest() -> forms.RegexField:
    return forms.RegexField(r"^[0-9a-f]{32}$", required=False, widget=forms.HiddenInput)


def _year(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=9999, required=False)


class QueueFilter(forms.Form):
    project = forms.ModelChoiceField(Project.objects.none(), required=False)
    fonds = forms.ModelChoiceField(
        Fonds.objects.none(),
        label="Collection",
        required=False,
        widget=FondsPicker("All, or type a title"),
    )
    unit = forms.ModelChoiceField(Unit.objects.none(), required=False, widget=forms.HiddenInput)
    topic = forms.CharField(max_length=120, required=False, widget=forms.Select)
    code = forms.CharField(max_length=120, required=False, widget=forms.Select)
    kind = _choice("Kind", "Any kind", [(kind.slug, kind.label) for kind in KINDS.values()])
    element = _choice("Field", "Any field", ELEMENTS.items())
    status = forms.ChoiceField(choices=STATUS_CHOICES, required=False)
    priority = forms.ChoiceField(
        choices=[(name, name) for name in PRIORITY_GROUPS], required=False, widget=forms.HiddenInput
    )
    origin = _choice("Found by", "Anything", Origin.choices)
    q = forms.CharField(label="Unit has the words", max_length=300, required=False)
    # With `q`: go from result to result, whether or not they have flags.
    results = forms.BooleanField(required=False, widget=forms.HiddenInput)
    phrase = _digest()
    text = _digest()
    written_from = _year("Worded from")
    written_to = _year("Worded up to")
    undated = forms.BooleanField(label="Wording has no date", required=False)
    mine = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.user = user
        units = visible_units(user).select_related("fonds")
        self.fields["project"].queryset = visible_projects(user)  # type: ignore[attr-defined]
        self.fields["fonds"].queryset = visible_fonds(user)  # type: ignore[attr-defined]
        self.fields["unit"].queryset = units  # type: ignore[attr-defined]

    @cached_property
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
    def status_asked(self) -> str:
        return self.asked.get("status", "pending" if "mine" in self.asked else Status.OPEN.value)

    @property
    def statuses(self) -> tuple[str, ...]:
        return STATUS_GROUPS.get(self.status_asked, (self.status_asked,))

    @property
    def priority_asked(self) -> str:
        """Low flags are left out of the work to do, but never out of what has been done."""
        return self.asked.get("priority", "queued" if set(self.statuses) <= {*PENDING} else "all")

    @property
    def ranks(self) -> tuple[int, int]:
        return rank_range(*PRIORITY_GROUPS[self.priority_asked])

    def equalities(self) -> dict[str, Any]:
        """Values by column. Each column has an index in the queue's order."""
        asked = self.parameters
        if unit := self.asked.get("unit"):
            asked.setdefault("fonds", unit.fonds_id)
        return {column: asked[name] for name, column in COLUMNS.items() if name in asked}

    def in_topics(self) -> Q:
        """Of the topic that was asked for, and of one of the project's."""
        codes = project_codes(self.asked["project"]) if "project" in self.asked else None
        if topic := self.asked.get("topic"):
            codes = {code for code in codes_of(topic) if codes is None or code in codes}
        # No flag has a blank code, which keeps an empty list valid SQL.
        return Q() if codes is None else Q(code__in=sorted(codes) or [""])

    def in_project_fonds(self) -> Q:
        return in_project_fonds(self.asked["project"]) if "project" in self.asked else Q()

    def in_results(self) -> Q:
        """In the units that a search finds."""
        return unit_matches(self.user, Query.parse(self.asked["q"])) if "q" in self.asked else Q()

    @cached_property
    def units_found(self) -> list[int] | None:
        """None if there is no search, or it finds too many to list."""
        if "q" not in self.asked:
            return None
        return listed_units(self.user, Query.parse(self.asked["q"]), self.parameters.get("fonds"))

    def in_subtree(self) -> Q:
        """Empty if no unit was asked for, or the one that describes a whole fonds."""
        unit = self.asked.get("unit")
        if not unit or unit.fonds.unit_id == unit.pk == self.asked.get("fonds", unit.fonds).unit_id:
            return Q()
        return Q(unit__path__range=subtree_range(unit.path))

    def in_years(self) -> Q:
        asked = self.asked
        undated = Q(written_year=None) if "undated" in asked else Q()
        if "written_from" in asked or "written_to" in asked:
            years = asked.get("written_from", 0), asked.get("written_to", 9999)
            return Q(written_year__range=years) | undated
        return undated

    def in_my_fonds(self) -> Q:
        return Q(fonds__in=Assignment.objects.filter(reviewer=self.user).values("fonds"))

    def apart_from_status(self) -> Q:
        mine = self.in_my_fonds() | Q(referred_to=self.user) if "mine" in self.asked else Q()
        scope = self.in_project_fonds() & self.in_topics() & self.in_subtree()
        return Q(**self.equalities()) & scope & self.in_years() & mine & self.in_results()

    def condition(self) -> Q:
        listed = STANDING & Q(status__in=self.statuses, rank__range=self.ranks)
        return listed & self.apart_from_status()

    def flags(self) -> QuerySet[Flag]:
        """Every flag that matches and that this person may see, in no order."""
        found = Q() if self.units_found is None else Q(unit__in=self.units_found)
        return visible_flags(self.user).filter(found, self.condition())
