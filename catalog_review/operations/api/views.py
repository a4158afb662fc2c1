from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import (
    SignedInRequest,
    is_repeat,
    public,
    rate_limited,
    requires,
)
from catalog_review.core.accounts.models import Role
from catalog_review.operations.api import reference
from catalog_review.operations.api.models import Token
from catalog_review.operations.api.tokens import (
    CALLS_PER_MINUTE,
    issue_token,
    token_owner,
    tokens_of,
)

TokenForm = modelform_factory(Token, fields=["name"])


@requires(Role.VOLUNTEER)
@rate_limited(per_minute=20)
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid() and is_repeat(request):
        messages.info(request, "That token was shown once. No second one was made.")
        return redirect("api:tokens")
    if form.is_valid():
        form, secret = TokenForm(), issue_token(request.user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": tokens_of(request.user).order_by("pk")}
    return render(request, "api/tokens.html", context)


@requires(Role.VOLUNTEER)
@require_POST
def revoke(request: SignedInRequest, token_id: int) -> HttpResponse:
    Token.objects.filter(user=request.user, pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("api:tokens")


@requires(Role.VOLUNTEER)
def reference_page(request: SignedInRequest) -> HttpResponse:
    openapi = reference.description()
    context = {
        "operations": reference.operations(openapi),
        "shapes": reference.shapes(openapi),
        "calls_per_minute": CALLS_PER_MINUTE,
    }
    return render(request, "api/reference.html", context)


@public
def openapi(request: HttpRequest) -> HttpResponse:
    """For a person who has signed in, or a program with a token."""
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if not (request.user.is_authenticated or token_owner(bearer)):
        return redirect_to_login(request.get_full_path())
    return JsonResponse(reference.description())
