from django import template

from catalog_review.catalog.models import Fonds
from catalog_review.transfer.exchange.exporting.changes import unsent_fields

register = template.Library()


@register.simple_tag
def changes_to_send(fonds: Fonds) -> int:
    """How many of its fields differ from its file as that was last imported."""
    return unsent_fields().filter(unit__fonds=fonds).count()
