import unicodedata
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from catalog_review.core.accounts.models import Role, User


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Throttling counts every spelling of a username as one."""
    typed = (credentials or request.POST).get("username") or ""
    return unicodedata.normalize("NFKC", str(typed).strip()).casefold()


class SignInForm(AuthenticationForm):
    def get_invalid_login_error(self) -> forms.ValidationError:
        """Only someone who knows its password learns that an account is closed."""
        username = self.cleaned_data["username"].casefold()
        closed = User.objects.filter(username=username, is_active=False).first()
        if closed and closed.check_password(self.cleaned_data["password"]):
            return forms.ValidationError("This account has been closed. A manager can reopen it.")
        return super().get_invalid_login_error()


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters. A few unrelated words work well.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label="Password again",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_again(self) -> str:
        again = self.cleaned_data["again"]
        if self.cleaned_data.get("password", again) != again:
            raise forms.ValidationError("The two passwords differ.")
        return again


class CaselessUsernameField(UsernameField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").casefold()


class NewAccountForm(PasswordForm):
    name = forms.CharField(
        label="Full name", max_length=150, help_text="Shown beside your revisions and decisions."
    )
    username = CaselessUsernameField(max_length=150)

    field_order = ["name", "username"]

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if User.objects.filter(username=username).exists():
            raise forms.ValidationError("Someone already has this username.")
        return username


class InvitationForm(forms.Form):
    name = forms.CharField(label="Their name", max_length=150)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


class AccessForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)
    is_active = forms.BooleanField(required=False)
