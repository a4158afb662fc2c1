import json
from collections.abc import Collection
from typing import Any
from uuid import uuid5

from django import forms

from catalog_review.catalog.models import Unit
from catalog_review.core.accounts.models import User
from catalog_review.core.errors import Refused
from catalog_review.core.formats.headings import TYPES, Authority, key_of
from catalog_review.flagging.headings import planning
from catalog_review.flagging.headings.checking import checked_authority, checked_heading
from catalog_review.flagging.headings.known import known_changes
from catalog_review.flagging.headings.listing import known_authority, used_in
from catalog_review.flagging.headings.mappings import LARGEST_FILE, OUTDATED
from catalog_review.flagging.headings.models import LONGEST_HEADING
from catalog_review.flagging.headings.planning import NewHeading, Plan
from catalog_review.flagging.headings.replacing import Replacement, Replacements
from catalog_review.flagging.review.forms import StrictForm
from catalog_review.flagging.review.ledger import Act, checked_note
from catalog_review.flagging.terms.models import LONGEST_CATEGORY
from classifiers.topics import TOPICS

CHANGE, ADD, REMOVE, UPDATE = "change", "add", "remove", "update"
USUAL_REASONS = {
    CHANGE: "Heading brought up to date.",
    ADD: "Heading added.",
    REMOVE: "Heading removed.",
    UPDATE: "Heading brought up to date.",
}


class ScopeForm(StrictForm):
    """Which headings a page is about."""

    words = forms.CharField(required=False, max_length=LONGEST_HEADING)
    type = forms.ChoiceField(choices=TYPES.items(), required=False)
    unit = forms.ModelChoiceField(Unit.objects.all(), required=False)
    do = forms.ChoiceField(choices=[(name, name) for name in USUAL_REASONS], required=False)


class EditForm(ScopeForm):
    new = forms.CharField(required=False)
    source = forms.CharField(required=False)
    uri = forms.CharField(required=False)
    longer = forms.BooleanField(required=False)
    note = forms.CharField(required=False)
    # Made afresh for each preview, so that sending one twice acts once.
    token = forms.UUIDField(required=False)
    adds_context = forms.BooleanField(required=False)

    def new_heading(self) -> NewHeading:
        values = self.values
        text = checked_heading(values["new"])
        source, uri = checked_authority(values["source"], values["uri"])
        if not uri and (known := known_authority(text)) and source in ("", known[0]):
            source, uri = known
        # A known change of one of its parts leaves a longer heading in the same vocabulary.
        now = known_changes().apply(values["words"], Authority(""))
        if now and not (source or uri) and key_of(now.text) == key_of(text):
            source = now.by[0].source
        return NewHeading(text, Authority(values["type"] or "subject", source, uri))

    def reason(self) -> str:
        if not (note := checked_note(self.values["note"])):
            raise Refused("Give a reason for the revision.")
        return note

    def plan(self) -> Plan:
        values = self.values
        do, words, unit = values["do"], values["words"], values["unit"]
        if do == UPDATE:
            return planning.plan_change(planning.outdated_headings(), known_changes())
        found = used_in(planning.headings_with(words, values["longer"]), unit)
        if do == REMOVE:
            return planning.plan_removal(found, unit)
        new = self.new_heading()
        if do == ADD:
            return planning.plan_addition(found, new, unit)
        known = known_changes().by_key.get(key_of(words))
        also = known.also if known and key_of(known.new) == key_of(new.text) else ""
        change = Replacement(words, new.text, new.authority.source, new.authority.uri, also)
        return planning.plan_change(found, Replacements([change]), unit)

    def act(self, author: User, rows: Collection[str]) -> Act:
        if not (token := self.values["token"]):
            raise Refused("Look at the preview first.")
        sent = [author.pk, self.values["new"], sorted(rows)]
        return Act(author, self.reason(), batch=uuid5(token, json.dumps(sent)))


class MappingForm(forms.Form):
    file = forms.FileField(label="CSV or Excel file")
    name = forms.CharField(
        max_length=LONGEST_CATEGORY,
        required=False,
        help_text="The file's name, if you leave it empty.",
    )
    topic = forms.ChoiceField(
        label="Topic of its flags", choices=[(topic, topic) for topic in (OUTDATED, *TOPICS)]
    )

    def clean_file(self) -> Any:
        if (upload := self.cleaned_data["file"]).size > LARGEST_FILE:
            raise forms.ValidationError(f"A mapping can be at most {LARGEST_FILE >> 20} MB.")
        return upload
