from collections.abc import Collection

from django.db import transaction
from django.db.models import FETCH_ONE

from crawl_site.models import User
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_ACTIVE_USER_QUERY = CompiledQuery(
    lambda: User.objects.filter(pk=QueryParameter("user_id"), is_active=True)
)


def find_active_user(user_id: int) -> User | None:
    """Return the user `user_id`, or `None` if that account is deleted or inactive."""
    if user := _ACTIVE_USER_QUERY.fetch_first(user_id=user_id):
        user._state.fetch_mode = FETCH_ONE  # Its related objects inherit the mode.
    return user


@transaction.atomic
def is_last_admin_among(user_ids: Collection[int]) -> bool:
    """Return whether `user_ids` includes every active admin, of whom there is at least one.

    The admins stay locked until the caller's transaction ends, so two cannot remove each other.
    """
    admins = User.objects.filter(is_superuser=True, is_active=True).select_for_update()
    admin_ids = set(admins.order_by("pk").values_list("pk", flat=True))
    return bool(admin_ids) and admin_ids.issubset(user_ids)
