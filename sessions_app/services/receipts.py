"""Idempotent actions: a browser that got no response sends the same request again."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from encounters_app.common.errors import InputError
from sessions_app.models import RequestReceipt

RECEIPT_LIFETIME = timedelta(days=90)


def claim_idempotency_key(key: str) -> bool:
    """Store `key` and return True, or return False if it is stored. Call it inside `lock_crawl`.

    Raises:
        InputError: `key` is not a UUID.
    """
    try:
        parsed_key = UUID(key)
    except ValueError as error:
        raise InputError("The Idempotency-Key header must be a UUID.") from error
    RequestReceipt.objects.filter(created_at__lt=timezone.now() - RECEIPT_LIFETIME).delete()
    return RequestReceipt.objects.get_or_create(key=parsed_key)[1]
