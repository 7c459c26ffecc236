"""The Trash page, and its buttons."""

from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from encounters_app.common.errors import InputError
from encounters_app.models import EncounterTable
from sessions_app.models import Crawl
from sessions_app.selectors import access
from sessions_app.services.trash.deletion import discard_item, purge_trash
from sessions_app.services.trash.restoring import restore_item


@require_safe
def show_trash(request: HttpRequest) -> HttpResponse:
    """Render the items and the replaced courses that the user can restore."""
    variables = {
        "items": access.get_trash_items(request).select_related("campaign").defer("content"),
        "crawls": access.get_crawls_with_replaced_courses(request),
        "now": timezone.now(),
    }
    return render(request, "campaigns/trash.html", variables)


@require_POST
def restore_object(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    """Restore the trashed `kind` that had the id `pk`, and redirect to it."""
    item = access.get_trash_item(request, kind, pk)
    try:
        instance = restore_item(item)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("trash")
    purge_trash()
    suffix = f" as “{instance}”, since its name is in use" if str(instance) != item.name else ""
    messages.success(request, f"Restored “{item}”{suffix}.")
    return _redirect_to_page(instance, kind)


@require_POST
def discard_object(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    """Delete for good the trashed `kind` that had the id `pk`."""
    discard_item(item := access.get_trash_item(request, kind, pk))
    messages.success(request, f"Deleted “{item}” for good.")
    return redirect("trash")


def _redirect_to_page(instance: Model, kind: str) -> HttpResponse:
    if isinstance(instance, Crawl):
        return redirect("campaign", instance.campaign_id)
    return redirect("tables:edit" if isinstance(instance, EncounterTable) else kind, instance.pk)
