from django import forms

from catalog_review.catalog.models import Fonds
from catalog_review.evidence.reports.document.costs import Costing
from catalog_review.evidence.reports.document.report import SECTIONS
from catalog_review.flagging.projects.models import Project


class ReportForm(forms.Form):
    """The page and the command both check their input here."""

    fonds = forms.ModelChoiceField(
        Fonds.objects.filter(withdrawn=False), required=False, widget=forms.HiddenInput
    )
    project = forms.ModelChoiceField(
        Project.objects.all(), required=False, widget=forms.HiddenInput
    )
    rate = forms.DecimalField(
        label="Cost of an hour’s work",
        help_text="Include overheads. Leave it empty for hours without a cost.",
        min_value=0,
        max_value=1_000_000,
        decimal_places=2,
        required=False,
    )
    currency = forms.CharField(help_text="Such as £ or EUR.", max_length=8, required=False)
    minutes = forms.FloatField(
        label="Minutes for each phrase",
        help_text="Leave it empty to use the estimate, which has a range.",
        min_value=0.01,
        max_value=600,
        required=False,
    )
    without = forms.MultipleChoiceField(
        label="Leave out",
        choices=list(SECTIONS.items()),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def offer(self, sections: list[str]) -> None:
        self.fields["without"].widget.choices = [(name, SECTIONS[name]) for name in sections]

    @property
    def costing(self) -> Costing:
        return Costing(*(self.cleaned_data[name] for name in ("rate", "currency", "minutes")))
