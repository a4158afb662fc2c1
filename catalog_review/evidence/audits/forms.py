"""Forms that start audits and manage schemes."""

from typing import Any

from django import forms
from django.core.files import File

from catalog_review.catalog.search import GROUPINGS

from .gender import WOMEN
from .models import Scheme, Tag
from .search.setting import CLICK_MODELS, MOST_TOP, Setting
from .starting import DEFAULT_SEED, LARGEST_SEED
from .tables import group_name, tidy_name

MOST_QUERIES = 10


def _lines(text: str) -> list[str]:
    return list(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))


def _few_lines(**options: Any) -> forms.CharField:
    return forms.CharField(
        required=False, max_length=2000, widget=forms.Textarea({"rows": 3}), **options
    )


def _percentage(**options: Any) -> forms.FloatField:
    return forms.FloatField(min_value=1, max_value=99, **options)


class AuditForm(forms.Form):
    """The fields named in `main` are shown first, and the rest folded away."""

    kind: str
    main: tuple[str, ...]
    seed = forms.IntegerField(
        min_value=0,
        max_value=LARGEST_SEED,
        initial=DEFAULT_SEED,
        help_text="The same seed on the same records gives the same result.",
    )

    def options(self) -> dict[str, Any]:
        return {}

    def uploads(self) -> dict[str, File]:
        return {role: file for role, file in self.cleaned_data.items() if isinstance(file, File)}

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.main]

    def other_fields(self) -> list[forms.BoundField]:
        return [*(field for field in self if field.name not in (*self.main, "seed")), self["seed"]]


class HierarchyForm(AuditForm):
    kind = "hierarchy"
    main = ("scheme", "second_scheme", "item_source", "items")
    scheme: forms.ModelChoiceField = forms.ModelChoiceField(None, empty_label=None)
    second_scheme: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="Compare it with", required=False, empty_label="No other scheme"
    )
    item_source = forms.ChoiceField(
        label="Put items into groups by",
        initial="stated",
        widget=forms.RadioSelect,
        choices=[
            ("stated", "The gender that their description states"),
            ("people", "The researched gender of the people they name"),
            ("table", "A table that I upload"),
            ("none", "Leave items out"),
        ],
    )
    items = forms.FileField(
        label="Table of items",
        required=False,
        help_text="CSV or XLSX with a column named group, and id (a reference code), category, "
        "lcc or dewey. Add circulating (yes or no) and loans to compare use.",
    )
    category_baseline = _percentage(
        label="Share of categories due to the scheme's first group, in %", initial=50
    )
    item_groups = _few_lines(
        label="The table's two groups", help_text="One on each line. Needed only if it has more."
    )
    item_baseline = _percentage(
        label="Share of items due to the group below, in %",
        initial=50,
        help_text="Change a share if you know a fairer one, such as a share of the population.",
    )
    item_baseline_group = forms.CharField(label="Group of items", initial=WOMEN, max_length=100)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("scheme", "second_scheme"):
            field = self.fields[name]
            assert isinstance(field, forms.ModelChoiceField)
            field.queryset = Scheme.listed()

    def clean_item_groups(self) -> list[str]:
        groups = [*dict.fromkeys(map(group_name, _lines(self.cleaned_data["item_groups"])))]
        if len(groups) not in (0, 2):
            raise forms.ValidationError("Name two groups, or none.")
        return groups

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("items"):
            data["item_source"] = "table"
        elif data.get("item_source") == "table":
            self.add_error("items", "Choose the table to upload.")
        if data.get("second_scheme") and data["second_scheme"] == data.get("scheme"):
            self.add_error("second_scheme", "Choose a different scheme, or none.")

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        percentages = {
            "baseline": (data["scheme"].first_group, data["category_baseline"]),
            "item_baseline": (group_name(data["item_baseline_group"]), data["item_baseline"]),
        }
        return {
            "scheme": data["scheme"].name,
            "second_scheme": data["second_scheme"] and data["second_scheme"].name,
            "items": data["item_source"],
            "item_groups": data["item_groups"],
            **{key: (group, due / 100) for key, (group, due) in percentages.items() if due != 50},
        }


class WordingForm(AuditForm):
    kind = "wording"
    main = ("table",)
    table = forms.FileField(
        label="Table of biographies (optional)",
        required=False,
        help_text="Leave this empty to use the catalogue's biographical notes. A table needs a "
        "column named text, and may have gender, occupation, field, name and id.",
    )
    column = forms.CharField(
        label="The table's column to read",
        required=False,
        max_length=100,
        help_text="If you leave this empty: lead, or else text.",
    )
    lexicon = forms.FileField(
        label="MPQA Subjectivity Lexicon",
        required=False,
        help_text="Your own copy, as .tff or a table. Without it, TextBlob's word list is used.",
    )

    def options(self) -> dict[str, Any]:
        return {"column": self.cleaned_data["column"]}


class RatingForm(AuditForm):
    kind = "search"
    top = forms.IntegerField(
        label="Results that a reader looks at", min_value=2, max_value=MOST_TOP, initial=Setting.top
    )
    click_model = forms.ChoiceField(label="Attention by rank", choices=list(CLICK_MODELS.items()))
    threshold = _percentage(
        label="Least acceptable part of a group's due share, in %",
        initial=round(Setting.threshold * 100),
    )

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        setting = {name: data[name] for name in ("top", "click_model")}
        setting["threshold"] = data["threshold"] / 100
        return {"attribute": data["attribute"], "setting": setting}


class SearchAuditForm(RatingForm):
    main = ("queries", "attribute")
    queries = _few_lines(
        label="What a reader might search for",
        help_text="Ways of asking for one subject, one on each line, such as church, chapel and "
        "worship. Leave this empty to use a subject on which several groups have records.",
    )
    attribute = forms.ChoiceField(
        label="Compare groups by",
        required=False,
        choices=[
            ("", "The first of these with enough records"),
            *GROUPINGS.items(),
            ("gender", "The gender that the description states"),
        ],
    )
    groups = forms.FileField(
        label="Your own choice of records",
        required=False,
        help_text="A table with the columns id (a reference code) and group. It replaces the "
        "groups above, and only these records are searched.",
    )

    def clean_queries(self) -> list[str]:
        queries = _lines(self.cleaned_data["queries"])
        if len(queries) > MOST_QUERIES:
            raise forms.ValidationError(f"Give up to {MOST_QUERIES} queries.")
        return queries

    def options(self) -> dict[str, Any]:
        return super().options() | {"queries": self.cleaned_data["queries"]}


class ResultListForm(RatingForm):
    main = ("table", "input", "groups")
    table = forms.FileField(
        label="Result list",
        help_text="CSV or XLSX with one result a row and the columns rank and group. Add the "
        "columns query and input (balanced or skewed) to put several lists in one file.",
    )
    input = forms.ChoiceField(
        label="What did the catalogue hold on this subject?",
        required=False,
        widget=forms.RadioSelect,
        initial="",
        choices=[
            ("", "I do not know"),
            ("balanced", "As many records from every group"),
            ("skewed", "More from some groups than from others"),
        ],
    )
    groups = _few_lines(
        label="Groups that were due",
        help_text="One on each line. Needed only if a group is missing from the results.",
    )
    attribute = forms.CharField(
        label="The column that holds the group", required=False, max_length=100
    )

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        return super().options() | {"input": data["input"], "groups": _lines(data["groups"])}


class GroupsForm(forms.ModelForm):
    class Meta:
        model = Scheme
        fields = ["first_group", "second_group"]

    def clean(self) -> None:
        data = self.cleaned_data
        data.update({name: tidy_name(data.get(name, "")) for name in self.Meta.fields})
        first, second = (data[name] for name in self.Meta.fields)
        if (first or second) and (first == second or not (first and second)):
            raise forms.ValidationError("Give the two groups different names.")
        if "neither" in (first, second):
            raise forms.ValidationError("“Neither” is kept for branches in no group.")


class UploadForm(GroupsForm):
    file = forms.FileField(
        help_text="SKOS (.rdf, .xml, .ttl, .nt), or a table with the columns id, parent and "
        "label, and if you wish code, group and topic."
    )
    first_group = forms.CharField(
        required=False, max_length=100, help_text="Needed only if the file has over two groups."
    )
    second_group = forms.CharField(required=False, max_length=100)
    name = forms.CharField(max_length=150)
    field_order = ["name", "file"]

    def clean_name(self) -> str:
        if Scheme.listed().filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError("There is already a scheme with this name.")
        return self.cleaned_data["name"]


class TagForm(forms.Form):
    key = forms.CharField(max_length=500, strip=False)
    side = forms.TypedChoiceField(
        choices=Tag.Side.choices, coerce=int, empty_value=None, required=False
    )
