from django import forms

from catalog_review.catalog.ranking import ORDERINGS
from catalog_review.catalog.search import GROUPINGS


class IdField(forms.IntegerField):
    """An optional row id from an address."""

    def __init__(self) -> None:
        super().__init__(required=False, min_value=0, max_value=2**62, widget=forms.HiddenInput)


class SearchForm(forms.Form):
    q = forms.CharField(label="Words or “a phrase”", max_length=300, required=False)
    order = forms.ChoiceField(choices=list(ORDERINGS.items()), required=False)
    groups = forms.ChoiceField(label="Balance by", choices=list(GROUPINGS.items()), required=False)
    fonds = IdField()
    after = IdField()
