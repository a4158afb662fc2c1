from typing import Any

from django import forms

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.models import Fonds
from catalog_review.flagging.analysis.topics import topics_in_use
from catalog_review.flagging.projects.editing import Definition
from classifiers.topics import TOPICS


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Such as “Slavery, phase 1”.")
    topics = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to cover every topic.",
    )
    has_every_fonds = forms.BooleanField(
        label="The whole catalogue, including what is imported later", required=False
    )
    fonds = forms.ModelMultipleChoiceField(
        Fonds.objects.only("pk"),
        label="Or add collections one by one",
        required=False,
        widget=FondsPicker(many=True),
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, saved: Definition) -> None:
        initial = {
            "name": saved.name,
            "topics": list(saved.topics),
            "has_every_fonds": saved.fonds_ids is None,
            "fonds": saved.fonds_ids,
            "seen": saved.stamp,
        }
        super().__init__(data, initial=initial, label_suffix="")
        topics = dict.fromkeys([*TOPICS, *topics_in_use(), *saved.topics])
        self.fields["topics"].choices = [(topic, topic) for topic in topics]  # type: ignore[attr-defined]

    @property
    def definition(self) -> Definition:
        given = self.cleaned_data
        ids = None if given["has_every_fonds"] else [fonds.pk for fonds in given["fonds"]]
        return Definition(given["name"], ids, given["topics"])
