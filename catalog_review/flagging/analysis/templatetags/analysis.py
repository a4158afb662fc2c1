from django import template

from catalog_review.catalog.models import Field
from catalog_review.flagging.analysis.models import Analysis, Assessment, Outcome

register = template.Library()

SHOWN = 50


@register.simple_tag
def failed_fields() -> list[Field]:
    """Descriptions on which the classifier failed."""
    failures = Analysis.objects.filter(outcome=Outcome.FAILED)
    assessments = Assessment.objects.filter(analysis__in=failures).select_related("field__unit")
    return [assessment.field for assessment in assessments[:SHOWN]]
