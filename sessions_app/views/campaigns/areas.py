"""The buttons of a dungeon's page that change its areas, its connections and who sees its map."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from encounters_app.common.errors import InputError
from sessions_app.forms.areas import AreaSelectionForm, ConnectionsForm
from sessions_app.models import Dungeon
from sessions_app.selectors import access
from sessions_app.services.preparation import lock_instance

# The selection is kept in the URL while areas are reordered.
_MAX_KEPT_SELECTION = 200


@require_POST
def change_areas(request: HttpRequest, pk: int) -> HttpResponse:
    """Apply the posted action to the selected areas of dungeon `pk`. A deletion asks first."""
    dungeon = access.get_campaign_object(request, Dungeon, pk)
    action, form = request.POST.get("action"), AreaSelectionForm(request.POST, parent=dungeon)
    is_unconfirmed = action == "delete" and "is_confirmed" not in request.POST
    if is_unconfirmed and form.is_valid() and (areas := form.cleaned_data["area"]):
        variables = {"dungeon": dungeon, "campaign": dungeon.campaign, "areas": areas}
        return render(request, "campaigns/delete_areas.html", variables)
    is_applied = _apply_form(request, dungeon, AreaSelectionForm)
    ids = request.POST.getlist("area") if action in ("up", "down") or not is_applied else []
    query = {"area": ids[:_MAX_KEPT_SELECTION]}
    return redirect(reverse("dungeon", args=[pk], query=query))


@require_POST
def change_connections(request: HttpRequest, pk: int) -> HttpResponse:
    """Add a connection to dungeon `pk`, or change or remove the selected ones."""
    _apply_form(request, access.get_campaign_object(request, Dungeon, pk), ConnectionsForm)
    return redirect(reverse("dungeon", args=[pk], fragment="connections"))


@require_POST
def set_map_visibility(request: HttpRequest, pk: int) -> HttpResponse:
    """Turn the players' map of dungeon `pk` on if `is_map_public` is posted, and otherwise off."""
    with lock_instance(access.get_campaign_object(request, Dungeon, pk)) as dungeon:
        dungeon.is_map_public = "is_map_public" in request.POST
        dungeon.save(update_fields=["is_map_public"])
    return redirect(reverse("dungeon", args=[pk], fragment="maps"))


def _apply_form(
    request: HttpRequest, dungeon: Dungeon, form_class: type[AreaSelectionForm | ConnectionsForm]
) -> bool:
    try:
        with lock_instance(dungeon) as locked_dungeon:
            message = form_class(request.POST, parent=locked_dungeon).apply_action()
    except InputError as error:
        messages.error(request, str(error))
        return False
    messages.success(request, message)
    return True
