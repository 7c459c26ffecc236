"""Creating, copying, pasting, editing and deleting stored creatures."""

from copy import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from encounters_app import models
from encounters_app.common.errors import InputError
from encounters_app.domain.bestiary import Source
from encounters_app.domain.creatures import Creature
from encounters_app.selectors import creature_access
from encounters_app.services.creatures import StaleCreatureError, delete_creatures, save_creature
from encounters_app.views.http import FORM_METHODS, get_form_data
lazy from encounters_app.forms.creatures import CreatureForm, OwnerForm, PasteCreatureForm
lazy from encounters_app.importers.stat_blocks import read_creature


@require_http_methods(FORM_METHODS)
def create_creature(request: HttpRequest, source: str = "", identifier: str = "") -> HttpResponse:
    """Create a creature, which starts as a copy of `identifier` in `source` if those are given."""
    original = Creature("")
    if source:
        original = creature_access.get_readable_entry(request, source, identifier).load_creature()
    form = CreatureForm(
        get_form_data(request),
        original=original,
        version="",
        can_share=creature_access.can_edit_library(request),
        initial={"is_shared": "shared" in request.GET},
    )
    if form.is_valid():
        try:
            creature = save_creature(form.build_creature(), owner_id=_get_owner_id(request, form))
        except InputError as error:
            form.add_error(error.field, str(error))
        else:
            return _redirect_after_save(request, creature)
    context = {"form": form, "stored": None}
    return render(request, "bestiary/edit.html", context, status=422 if form.errors else 200)


@require_http_methods(FORM_METHODS)
def edit_creature(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the form of the stored creature `pk`, or save the posted one."""
    stored = creature_access.get_editable_creature(request, pk)
    data = request.POST.copy() if request.method == "POST" else None
    form = CreatureForm(data, original=stored.stat_block, version=stored.version, can_share=False)
    if data and form.is_valid():
        try:
            creature = save_creature(
                form.build_creature(),
                owner_id=stored.owner_id,
                existing=stored,
                version=form.cleaned_data["version"],
            )
        except InputError as error:
            form.add_error(error.field, str(error))
            if isinstance(error, StaleCreatureError):
                # With the current version, the next submission overwrites the concurrent change.
                data["version"] = stored.version
        else:
            return _redirect_after_save(request, creature)
    context = {"form": form, "stored": stored}
    return render(request, "bestiary/edit.html", context, status=422 if form.errors else 200)


@require_http_methods(FORM_METHODS)
def paste_creature(request: HttpRequest) -> HttpResponse:
    """Render the paste form, or save the stat block or stat line posted in `request`."""
    can_share = creature_access.can_edit_library(request)
    form = PasteCreatureForm(get_form_data(request), can_share=can_share)
    if form.is_valid():
        try:
            stat_block, warnings = read_creature(form.cleaned_data["text"])
            stat_block = replace(stat_block, name=form.cleaned_data["name"] or stat_block.name)
            creature = save_creature(stat_block, owner_id=_get_owner_id(request, form))
        except InputError as error:
            form.add_error(error.field, str(error))
        else:
            for warning in warnings:
                messages.warning(request, warning)
            return _redirect_after_save(request, creature)
    return render(
        request, "bestiary/paste.html", {"form": form}, status=422 if form.errors else 200
    )


@require_http_methods(FORM_METHODS)
def delete_creature(request: HttpRequest, pk: int) -> HttpResponse:
    """Render a confirmation, or on POST delete the stored creature `pk`."""
    stored = creature_access.get_editable_creature(request, pk)
    if request.method != "POST":
        return render(request, "bestiary/delete.html", {"stored": stored})
    delete_creatures([stored])
    messages.success(request, f"Deleted “{stored}”.")
    return redirect("bestiary:list")


def _get_owner_id(request: HttpRequest, form: OwnerForm) -> int | None:
    return None if form.cleaned_data.get("is_shared") else request.user.pk


def _redirect_after_save(request: HttpRequest, creature: models.Creature) -> HttpResponse:
    messages.success(request, f"Saved “{creature}”.")
    source = Source.OWN if creature.owner_id else Source.LIBRARY
    return redirect("bestiary:creature", source.slug, creature.pk)
