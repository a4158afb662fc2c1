from django import forms, template

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.visibility import visible_fonds

register = template.Library()


@register.simple_tag(takes_context=True)
def fonds_picker(context: template.Context, chosen_id: object, placeholder: str = "") -> str:
    """An optional input with the name and id “fonds”, for a form that is written by hand."""
    widget = FondsPicker(placeholder) if placeholder else FondsPicker()
    field = forms.ModelChoiceField(visible_fonds(context["user"]), required=False, widget=widget)
    return field.widget.render("fonds", chosen_id, {"id": "fonds"})
