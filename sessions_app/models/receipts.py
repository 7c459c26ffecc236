"""Records of the requests that were applied, so that a retry is not applied again."""

from django.db import models


class RequestReceipt(models.Model):
    """The Idempotency-Key of an applied action, which the browser generates at random."""

    key = models.UUIDField(primary_key=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return str(self.key)
