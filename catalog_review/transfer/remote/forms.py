import re
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from django import forms

from catalog_review.core.errors import Refused
from catalog_review.transfer.remote.models import Repository
from catalog_review.transfer.remote.network import check_address

_OAI_ARGUMENTS = {"verb", "metadataPrefix", "set", "from", "until", "identifier", "resumptionToken"}


class AddressField(forms.CharField):
    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, help_text=help_text, max_length=1000)

    def clean(self, value: Any) -> str:
        url = super().clean(value)
        # Browsers hide the scheme, so people leave it out.
        if re.match(r"[\w-]+(\.\w|:\d)", url):
            url = f"https://{url}"
        try:
            check_address(url)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return url


class RepositoryForm(forms.ModelForm):
    url = AddressField("Address", "In ArchivesSpace it usually ends in /oai, and in AtoM in /;oai.")

    class Meta:
        model = Repository
        fields = ["name", "url", "every_days", "set_spec", "metadata_prefix"]
        labels = {
            "every_days": "Look for changes",
            "set_spec": "Set (optional)",
            "metadata_prefix": "Format (optional)",
        }
        help_texts = {
            "set_spec": "To take only a part of the catalogue.",
            "metadata_prefix": "Such as oai_ead. Left blank, the richest on offer is chosen.",
        }

    def clean(self) -> dict[str, Any]:
        """People paste the address of a request that they have tried in their browser."""
        data = self.cleaned_data
        if "url" in data:
            parts = urlsplit(data["url"])
            query = dict(parse_qsl(parts.query))
            data["set_spec"] = data.get("set_spec") or query.get("set", "")
            data["metadata_prefix"] = data.get("metadata_prefix") or query.get("metadataPrefix", "")
            rest = {name: value for name, value in query.items() if name not in _OAI_ARGUMENTS}
            data["url"] = parts._replace(query=urlencode(rest), fragment="").geturl()
        return data


class InstanceForm(forms.Form):
    url = AddressField("Address of the API", "It usually ends in /api or :8089.")


class SignInForm(forms.Form):
    username = forms.CharField(
        label="Your ArchivesSpace username",
        max_length=255,
        widget=forms.TextInput({"autocomplete": "section-archivesspace username"}),
    )
    password = forms.CharField(
        label="Your ArchivesSpace password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "section-archivesspace current-password"}),
        help_text="It is used once, to sign in, and is not kept.",
    )


class ConnectForm(SignInForm):
    url = AddressField(
        "Address of ArchivesSpace",
        "Its API usually ends in /api or :8089. Or paste the address of any staff page.",
    )
    field_order = ["url"]


class FetchForm(SignInForm):
    everything = forms.BooleanField(
        label="Fetch everything again",
        required=False,
        help_text="After ArchivesSpace was restored from a backup, or to bring back what a manager "
        "withdrew here.",
    )
