"""Choose one or many fonds by typing: the widget, and the matches that it asks for."""

from typing import Any

from django import forms
from django.http import JsonResponse

from catalog_review.catalog.visibility import visible_fonds
from catalog_review.catalog.words import words_of
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role, User

MOST_SHOWN = 10
# How many matches can be added in one go.
MOST_ADDED = 500
LONGEST_LABEL = 120


class FondsPicker(forms.Widget):
    """For a ModelChoiceField, or with `many` a ModelMultipleChoiceField, of fonds.

    It names only fonds of the field's queryset, so an id in an address reveals no other title.
    """

    template_name = "catalog/_fonds_picker.html"
    # The field sets this.
    choices: Any

    def __init__(self, placeholder: str = "Type a title or code", many: bool = False) -> None:
        super().__init__({"placeholder": placeholder})
        self.many = many

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        given = map(str, (value or ()) if self.many else [value])
        ids = [pk for pk in given if pk.isascii() and pk.isdecimal() and len(pk) < 19]
        rows = self.choices.queryset.filter(pk__in=ids).values_list("pk", "title", "reference_code")
        chosen = sorted((_option(*row) for row in rows), key=lambda row: row["title"].casefold())
        return super().get_context(name, None, attrs) | {"many": self.many, "chosen": chosen}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.getlist(name) if self.many and hasattr(data, "getlist") else data.get(name)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return not self.many and name not in data

    def use_required_attribute(self, initial: Any) -> bool:
        return not self.many


def matching_fonds(user: User, typed: str) -> list[dict[str, Any]]:
    """Those in whose title or code each typed word begins a word. The closest come first."""
    wanted = [f" {word}" for word in words_of(typed)]
    phrase, found = "".join(wanted), []
    live = visible_fonds(user).filter(withdrawn=False)
    for pk, title, code in live.values_list("pk", "title", "reference_code"):
        names = [f" {' '.join(words_of(name))}" for name in (title, code)]
        both = " |".join(names)
        if all(word in both for word in wanted):
            loose = phrase not in names or not phrase.strip(), not both.startswith(phrase)
            found.append((loose, phrase not in both, names[0], pk, title, code))
    return [_option(*row[3:]) for row in sorted(found)]


@requires(Role.VOLUNTEER)
def matches(request: SignedInRequest) -> JsonResponse:
    found = matching_fonds(request.user, request.GET.get("q", "")[:200])
    most = MOST_ADDED if "many" in request.GET and len(found) <= MOST_ADDED else MOST_SHOWN
    return JsonResponse({"count": len(found), "shown": MOST_SHOWN, "fonds": found[:most]})


def _option(pk: int, title: str, code: str) -> dict[str, Any]:
    title = " ".join(title.split()) or "Untitled"
    if len(title) > LONGEST_LABEL:
        title = f"{title[: LONGEST_LABEL - 1]}…"
    return {"id": pk, "title": title, "code": code[:LONGEST_LABEL]}
