from django import template
from django.urls import reverse

from catalog_review.flagging.analysis.models import Flag
from catalog_review.flagging.guidelines.shipped import slug_for

register = template.Library()


@register.filter
def guidance(flag: Flag) -> str:
    """The address of the guideline page for a flag."""
    return reverse("guidelines:page", args=[slug_for(flag.code, flag.kind)])
