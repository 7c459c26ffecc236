"""Previewing and adding a pasted timeline of planned events."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from encounters_app.common.errors import InputError
from sessions_app.forms.timeline import TimelineForm
from sessions_app.models import Dungeon
from sessions_app.selectors import access
from sessions_app.services.preparation import lock_instance
from sessions_app.views.campaigns.pages import render_parent_page


@require_POST
def add_timeline(request: HttpRequest, pk: int) -> HttpResponse:
    """Add the posted timeline to dungeon `pk`, or with `?preview` only render its events."""
    dungeon = access.get_campaign_object(request, Dungeon, pk)
    form = TimelineForm(request.POST, parent=dungeon)
    is_valid = form.is_valid()
    if "preview" in request.GET:
        return render(request, "campaigns/timeline_preview.html", {"form": form})
    if is_valid:
        try:
            with lock_instance(dungeon):
                form.save()
        except InputError as error:
            form.add_error(error.field, str(error))
    if form.errors:
        return render_parent_page(request, dungeon, timeline=form)
    messages.success(request, form.get_success_message())
    return redirect(reverse("dungeon", args=[pk], fragment="events"))
