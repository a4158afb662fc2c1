from collections.abc import Iterable
from typing import Any

from django import forms

from catalog_review.core.formats.elements import ELEMENTS, OTHER
from catalog_review.core.formats.tables.columns import FACTS, Column
from catalog_review.core.formats.tables.layout import ColumnMapping

ROLE_CHOICES = [
    ("", "Not read, but kept in the file"),
    (OTHER, "Text under this heading"),
    ("Descriptive text", [choice for choice in ELEMENTS.items() if choice[0] != OTHER]),
    ("Identity, place and status", list(FACTS.items())),
]
NEW_VERSION, OTHER_LIST = "new", "other"
ENCODINGS = {
    "": "Unicode, or not known",
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)",
    "mac_roman": "Western European (older Macs)",
    "cp850": "Western European (MS-DOS)",
}


class MappingForm(forms.Form):
    """What each column of a box list holds."""

    encoding = forms.ChoiceField(
        label="Character set",
        choices=ENCODINGS.items(),
        required=False,
        help_text="Change this only if accented letters look wrong in the preview.",
    )

    # The header's line, and the one for which the columns were shown.
    header = forms.IntegerField(
        label="Header row", min_value=0, required=False, widget=forms.Select
    )
    shown_header = forms.IntegerField(required=False, widget=forms.HiddenInput)
    version = forms.ChoiceField(
        choices=[(NEW_VERSION, "A new version of it"), (OTHER_LIST, "A different list")],
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(
        self,
        columns: list[Column],
        data: Any = None,
        initial: Any = None,
        headers: Iterable[tuple[int, str]] = (),
    ) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.fields["header"].widget.choices = [*headers, (0, "The list has no header")]
        self.columns = columns
        for column in columns:
            self.fields[f"column_{column.index}"] = forms.ChoiceField(
                label=column.label if column.heading else column.name,
                choices=ROLE_CHOICES,
                required=False,
                initial=column.role,
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{column.index}"] for column in self.columns]

    @property
    def has_new_header(self) -> bool:
        """The roles that were sent are then those of another row's columns."""
        return self.cleaned_data["header"] != self.cleaned_data["shown_header"]

    def reading(self) -> ColumnMapping:
        """The choices on which the columns' labels depend."""
        header = self.cleaned_data["header"]
        return (
            {"encoding": self.cleaned_data["encoding"]}
            | ({} if header is None else {"header": header})
            | ({"columns": {}} if self.has_new_header else {})
        )

    def roles(self) -> ColumnMapping:
        return {"columns": {c.label: self.cleaned_data[f"column_{c.index}"] for c in self.columns}}
