from datetime import datetime, timedelta
from typing import Any

from axes.models import AccessAttempt
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone

from sessions_app.models.campaigns import generate_secret

TABLE_EDITORS_GROUP = "Table editors"
INVITATION_LIFETIME = timedelta(days=14)


class User(AbstractUser):
    def save(self, *args: Any, **kwargs: Any) -> None:
        # Set by `set_password`, whichever form or command called it, and cleared by `save`.
        has_new_password = getattr(self, "_password", None) is not None
        super().save(*args, **kwargs)
        if has_new_password:
            AccessAttempt.objects.filter(username=self.username).delete()


def get_default_expiry() -> datetime:
    """Return the `expires_at` of an invitation that is created now."""
    return timezone.now() + INVITATION_LIFETIME


class Invitation(models.Model):
    """A one-time link that creates an account. Accepting it deletes the row."""

    class Role(models.TextChoices):
        GM = "gm", "GM"
        TABLE_EDITOR = "table_editor", "GM and table editor"
        ADMIN = "admin", "GM and admin"

    token = models.CharField(max_length=32, unique=True, default=generate_secret, editable=False)
    note = models.CharField("who it is for", max_length=120, blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.GM)
    expires_at = models.DateTimeField(default=get_default_expiry, editable=False)
    # Null for the first-run invitation.
    created_by = models.ForeignKey(
        User, models.CASCADE, null=True, editable=False, related_name="+"
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Invitation for {self.note or 'a new GM'}"

    @property
    def is_first_run(self) -> bool:
        return self.created_by_id is None

    # Not get_absolute_url, which the admin exposes to all staff, including table editors.
    def get_join_path(self) -> str:
        """Return the URL path of the form that accepts this invitation."""
        return reverse("join", args=[self.token])
