from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.core.validators import MaxLengthValidator

from crawl_site.models import User

PASSWORD_HELP_TEXT = "At least 8 characters, and not a common one."


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Capital letters count.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Django enforces this limit only in the browser, and axes stores each failed username.
        self.fields["username"].validators.append(MaxLengthValidator(150))


class NewAccountForm(forms.ModelForm[User]):
    password = forms.CharField(
        strip=False,
        help_text=PASSWORD_HELP_TEXT,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth_forms.UsernameField}
        widgets = {"username": forms.TextInput({"autofocus": True})}
        help_texts = {"username": "Letters, digits and @ . + - _ with no spaces."}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError("Someone already has that username.")
        return username


class ChangePasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")
        self.fields["new_password1"].help_text = PASSWORD_HELP_TEXT
        self.fields["new_password2"].help_text = ""
        self.fields["new_password2"].label = "New password again"
