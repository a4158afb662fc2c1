"""What the pages that take an ArchivesSpace password share."""

from collections.abc import Callable
from typing import Any

from django.forms import Form
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from catalog_review.core.accounts.access import rate_limited
from catalog_review.core.errors import Refused

SIGN_INS_A_MINUTE = 20


def takes_password(view: Callable[..., Any]) -> Callable[..., Any]:
    return rate_limited(SIGN_INS_A_MINUTE)(sensitive_post_parameters()(view))


@sensitive_variables()
def submitted(form: Form, action: Callable[..., Any], *arguments: Any) -> Any:
    """The action's result for a valid form. None otherwise, with any refusal put on the form."""
    if form.is_valid():
        try:
            return action(*arguments, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return None
