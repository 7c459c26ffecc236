"""Every table look-up that depends on the user. An inaccessible table is a 404."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from encounters_app.models import EncounterTable


def get_readable_tables(user_id: int | None) -> QuerySet[EncounterTable]:
    """Return the library's tables and those that `user_id` owns."""
    return EncounterTable.objects.filter(Q(owner=None) | Q(owner_id=user_id))


def get_selectable_tables(
    user_id: int | None, *, selected_id: int | None = None
) -> QuerySet[EncounterTable]:
    """Return the unarchived tables that `user_id` may read, and `selected_id` even if archived."""
    return get_readable_tables(user_id).filter(Q(is_archived=False) | Q(pk=selected_id))


def get_owned_tables(owner_id: int | None) -> QuerySet[EncounterTable]:
    """Return the tables that `owner_id` owns, or the library's if it is None."""
    return EncounterTable.objects.filter(owner=owner_id)


def get_readable_table(request: HttpRequest, pk: int) -> EncounterTable:
    """Return table `pk` if `request.user` may read it, or raise `Http404`."""
    return get_object_or_404(get_readable_tables(request.user.pk), pk=pk)


def get_owned_table(request: HttpRequest, pk: int) -> EncounterTable:
    """Return table `pk` if `request.user` owns it, or raise `Http404`."""
    # An anonymous user's `pk` is None, which would match the library.
    return get_object_or_404(get_owned_tables(request.user.pk).exclude(owner=None), pk=pk)


def is_superuser(request: HttpRequest) -> bool:
    """Return whether `request.user` may administer every GM's tables."""
    return bool(getattr(request.user, "is_superuser", False))


def get_admin_tables(request: HttpRequest) -> QuerySet[EncounterTable]:
    """Return every table if `request.user` is a superuser, and otherwise only the library's."""
    return EncounterTable.objects.all() if is_superuser(request) else get_owned_tables(None)
