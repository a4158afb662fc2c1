from typing import Any

from django import forms

from catalog_review.core.formats.elements import ELEMENTS
from catalog_review.core.formats.tables.columns import FACTS, Column
from catalog_review.core.formats.tables.layout import ColumnMapping

ROLE_CHOICES = [
    ("", "Not read, but kept in the file"),
    ("Descriptive text", list(ELEMENTS.items())),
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

    version = forms.ChoiceField(
        choices=[(NEW_VERSION, "A new version of it"), (OTHER_LIST, "A different list")],
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, columns: list[Column], data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.columns = columns
        for column in columns:
            self.fields[f"column_{column.index}"] = forms.ChoiceField(
                label=column.label, choices=ROLE_CHOICES, required=False, initial=column.role
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{column.index}"] for column in self.columns]

    def mapping(self) -> ColumnMapping:
        roles = {c.label: self.cleaned_data[f"column_{c.index}"] for c in self.columns}
        return {"columns": roles, "encoding": self.cleaned_data["encoding"]}
