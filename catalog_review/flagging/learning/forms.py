from django import forms

from catalog_review.catalog.fonds_picker import FondsPicker
from catalog_review.catalog.models import Fonds
from catalog_review.core.errors import Refused
from catalog_review.flagging.learning.rounds import SPOT_CHECK_SIZES
from catalog_review.flagging.review.decisions import LONGEST_FLAG
from classifiers.codes import BIAS_CODES


class TeachingForm(forms.Form):
    fonds = forms.ModelChoiceField(
        Fonds.objects.filter(withdrawn=False), label="Collection", widget=FondsPicker
    )


class SpotCheckForm(TeachingForm):
    size = forms.TypedChoiceField(
        label="Descriptions to read", choices=[(n, n) for n in SPOT_CHECK_SIZES], coerce=int
    )


class AnswerForm(forms.Form):
    codes = forms.MultipleChoiceField(choices=[(c, c) for c in BIAS_CODES], required=False)
    words = forms.CharField(max_length=LONGEST_FLAG, required=False)


def cleaned(form: forms.Form) -> dict:
    if not form.is_valid():
        raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data
