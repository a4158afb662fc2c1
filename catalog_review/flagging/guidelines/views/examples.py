from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.flagging.guidelines import examples
from catalog_review.flagging.guidelines.forms import ExplanationForm
from catalog_review.flagging.guidelines.models import Example
from catalog_review.flagging.review.visibility import visible_decisions


@requires(Role.ARCHIVIST)
@require_POST
def add(request: SignedInRequest, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(visible_decisions(request.user), pk=decision_id)
    return _to(examples.add_example(decision, author=request.user))


@requires(Role.ARCHIVIST)
@require_POST
def explain(request: SignedInRequest, example_id: int) -> HttpResponse:
    example = get_object_or_404(examples.showable_examples(), pk=example_id)
    form = ExplanationForm(request.POST)
    if not form.is_valid():
        raise Refused(f"The explanation was not saved. {form.errors['explanation'][0]}")
    examples.explain_example(example, form.cleaned_data["explanation"], author=request.user)
    return _to(example)


@requires(Role.ARCHIVIST)
@require_POST
def remove(request: SignedInRequest, example_id: int) -> HttpResponse:
    example = get_object_or_404(Example, pk=example_id)
    examples.remove_example(example, author=request.user)
    messages.success(request, "The example is off the page. The decision is unchanged.")
    return redirect("guidelines:page", example.slug)


def _to(example: Example) -> HttpResponse:
    return redirect(f"{reverse('guidelines:page', args=[example.slug])}#example-{example.pk}")
