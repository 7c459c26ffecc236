"""Views that add, edit, change and delete any resource in `RESOURCES`."""

from copy import replace
from typing import Any

from django.contrib import messages
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from encounters_app.common.errors import InputError
from encounters_app.views.http import FORM_METHODS
from sessions_app.forms.dials import DialsForm
from sessions_app.models import Campaign, Crawl, Dungeon
from sessions_app.models.campaigns import NamedModel
from sessions_app.presenters.deletion import describe_cascade
from sessions_app.selectors import access
from sessions_app.selectors.preparation import get_parent, get_root_campaign
from sessions_app.services.campaigns import set_starting_dials
from sessions_app.services.preparation import apply_change, delete_instance, lock_instance
from sessions_app.services.trash.deletion import move_to_trash
from sessions_app.views.campaigns.pages import render_parent_page
from sessions_app.views.campaigns.resources import RESOURCES, get_resource
from sessions_app.views.campaigns.table_paste import paste_into_field


@require_POST
def add_resource(request: HttpRequest, kind: str, parent_pk: int) -> HttpResponse:
    """Add instances of `kind` to the campaign or dungeon `parent_pk`."""
    resource = get_resource(kind)
    if not resource.add_form:
        raise Http404
    with lock_instance(_get_parent_or_404(request, resource.parent_model, parent_pk)) as parent:
        form = resource.add_form(request.POST, parent=parent, auto_id=f"{kind}-%s")
        if not form.is_valid():
            return render_parent_page(request, parent, **{kind: form})
        try:
            instance = form.save()
        except InputError as error:
            form.add_error(error.field, str(error))
            return render_parent_page(request, parent, **{kind: form})
    if isinstance(instance, Crawl | Dungeon):
        return redirect(_get_page_url(instance))
    messages.success(request, form.get_success_message())
    return redirect(_get_page_url(parent, fragment=resource.card_id))


@require_http_methods(FORM_METHODS)
@never_cache  # After Back, a cached form would post outdated hidden initial values.
def edit_resource(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    """Render or save the edit form of instance `pk` of `kind`, or fill the field in `?paste=`."""
    instance = _get_instance_or_404(request, kind, pk)
    form_class, variables = RESOURCES[kind].edit_form, _build_variables(kind, instance)
    if field_name := request.GET.get("paste"):
        return paste_into_field(request, form_class, field_name, variables)
    if request.method != "POST":
        variables["form"] = form_class(instance=instance)
        return render(request, "campaigns/edit.html", variables)
    with lock_instance(instance) as locked_instance:
        form = variables["form"] = form_class(request.POST, instance=locked_instance)
        if not form.is_valid():
            return render(request, "campaigns/edit.html", variables, status=422)
        form.save()
    return redirect(variables["return_url"])


@require_POST
def change_resource(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    """Apply the one-click change in the posted field `to` to instance `pk` of `kind`."""
    instance, change = _get_instance_or_404(request, kind, pk), request.POST.get("to", "")
    try:
        with lock_instance(instance) as locked_instance:
            apply_change(locked_instance, change)
    except InputError:
        return HttpResponse(f"That cannot be done to this {kind}.", "text/plain", status=422)
    return redirect(
        _get_page_url(instance) if change == "resume" else _get_card_url(kind, instance)
    )


@require_http_methods(FORM_METHODS)
def delete_resource(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    """Render the confirmation page for instance `pk` of `kind`, or delete it on POST."""
    instance = _get_instance_or_404(request, kind, pk)
    if request.method != "POST":
        variables = {**_build_variables(kind, instance), "cascade": describe_cascade(instance)}
        return render(request, "campaigns/delete.html", variables)
    if isinstance(instance, Campaign | Dungeon | Crawl):
        item = move_to_trash(instance)
        message = f"Deleted “{item}”. It stays in the trash for 30 days."
        messages.success(request, message, extra_tags=f"undo {item.kind} {item.object_id}")
        # No fragment, since scrolling to the card would hide the message and its Undo button.
        return redirect(_get_card_url(kind, instance).partition("#")[0])
    with lock_instance(instance) as locked_instance:
        delete_instance(locked_instance)
    messages.success(request, f"Deleted “{str(instance)[:120]}”.")
    return redirect(_get_card_url(kind, instance))


@require_POST
def save_starting_dials(request: HttpRequest, pk: int) -> HttpResponse:
    """Save the posted dials as the starting dials of dungeon `pk`."""
    with lock_instance(access.get_campaign_object(request, Dungeon, pk)) as dungeon:
        form = DialsForm(request.POST, dials=dungeon.starting_dials)
        if not form.is_valid():
            return render_parent_page(request, dungeon, dials=form)
        set_starting_dials(dungeon, replace(dungeon.starting_dials, **form.cleaned_data))
    return redirect(_get_page_url(dungeon, fragment="dials"))


def _get_parent_or_404(request: HttpRequest, model: type[Model], pk: int) -> Campaign | Dungeon:
    if model is Campaign:
        return access.get_campaign(request, pk)
    return access.get_campaign_object(request, Dungeon, pk)


def _get_instance_or_404(request: HttpRequest, kind: str, pk: int) -> Model:
    """A co-GM may modify the children of a campaign, but not the campaign."""
    model = get_resource(kind).model
    if model is Campaign:
        return access.get_owned_campaign(request, pk)
    return access.get_campaign_object(request, model, pk)


def _get_page_url(instance: Model, fragment: str | None = None) -> str:
    """`instance` is a campaign, a dungeon or a crawl, whose URL name is its model name."""
    return reverse(str(instance._meta.model_name), args=[instance.pk], fragment=fragment)


def _get_card_url(kind: str, instance: Model) -> str:
    parent, card_id = get_parent(instance), RESOURCES[kind].card_id
    return _get_page_url(parent, card_id) if parent else reverse("home", fragment=card_id)


def _build_variables(kind: str, instance: Model) -> dict[str, Any]:
    has_page = isinstance(instance, Campaign | Dungeon)
    return {
        "kind": kind,
        "instance": instance,
        "campaign": get_root_campaign(instance),
        "is_archivable": isinstance(instance, NamedModel),
        "return_url": _get_page_url(instance) if has_page else _get_card_url(kind, instance),
    }
