from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from crawl_site.models import User
from crawl_site.selectors.users import is_last_admin_among

LAST_ADMIN_MESSAGE = "That would leave this server with no admin. Make someone else an admin first."


class UserChangeForm(auth_forms.UserChangeForm[User]):
    """The admin's form for an account. It keeps at least one active admin."""

    def clean(self) -> dict[str, Any]:
        super().clean()
        is_admin = self.cleaned_data.get("is_superuser") and self.cleaned_data.get("is_active")
        if not is_admin and is_last_admin_among([self.instance.pk]):
            raise forms.ValidationError(LAST_ADMIN_MESSAGE)
        return self.cleaned_data
