from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from catalog_review.core.accounts import team
from catalog_review.core.accounts.access import is_repeat, public, rate_limited, requires
from catalog_review.core.accounts.forms import (
    AccessForm,
    InvitationForm,
    NewAccountForm,
    PasswordForm,
    SignInForm,
)
from catalog_review.core.accounts.models import AccountLink, Role, User
from catalog_review.core.errors import Refused


@public
@rate_limited(per_minute=120)
def sign_in(request: HttpRequest) -> Any:
    context = {"no_accounts": not User.objects.exists()}
    view = LoginView.as_view(
        template_name="accounts/login.html", form_class=SignInForm, extra_context=context
    )
    return view(request)


class ChangePassword(PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("catalog:home")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password has been changed.")
        return super().form_valid(form)


@public
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = team.find_link(secret)
    if link is None:
        return render(request, "accounts/link_spent.html", status=410)
    form_class = PasswordForm if link.user else NewAccountForm
    form = form_class(request.POST or None, initial={"name": link.name})
    if form.is_valid():
        del form.cleaned_data["again"]
        user = team.use_link(link, **form.cleaned_data)
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
        return redirect("catalog:home")
    return render(request, "accounts/link.html", {"form": form, "link": link})


@requires(Role.MANAGER)
def team_page(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        invite = partial(team.invitation_link, **form.cleaned_data)
        return _show_link(request, invite, form.cleaned_data["name"])
    context = {
        "form": form,
        "members": User.objects.order_by("-is_active", "name", "username"),
        "invitations": team.live_links().filter(purpose=AccountLink.Purpose.INVITATION),
        "roles": Role.choices,
    }
    return render(request, "accounts/team.html", context)


@requires(Role.MANAGER)
@require_POST
def reset_password(request: HttpRequest, user_id: int) -> HttpResponse:
    member = get_object_or_404(User, pk=user_id, is_active=True)
    return _show_link(request, partial(team.password_reset_link, member), str(member))


@requires(Role.MANAGER)
@require_POST
def change_access(request: HttpRequest, user_id: int) -> HttpResponse:
    member = get_object_or_404(User, pk=user_id)
    form = AccessForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose one of the three roles.")
    left = team.change_access(member, **form.cleaned_data)
    messages.success(request, " ".join([f"Saved the access of {member}.", *left]))
    return redirect("catalog:home" if member == request.user else "accounts:team")


@requires(Role.MANAGER)
@require_POST
def withdraw_invitation(request: HttpRequest, link_id: int) -> HttpResponse:
    AccountLink.objects.filter(pk=link_id).delete()
    messages.success(request, "The invitation no longer works.")
    return redirect("accounts:team")


def _show_link(request: HttpRequest, issue: Callable[[], str], name: str) -> HttpResponse:
    if is_repeat(request):
        messages.info(request, f"The link for {name} was shown once. No second one was made.")
        return redirect("accounts:team")
    path = issue()
    url = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    return render(request, "accounts/link_issued.html", {"url": url, "name": name})
