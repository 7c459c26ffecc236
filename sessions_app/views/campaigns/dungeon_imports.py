"""Import a dungeon: the box, its preview, saving, and undoing."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from encounters_app.common.errors import InputError
from encounters_app.views.http import FORM_METHODS, parse_id
from sessions_app.forms.dungeon_imports import DungeonPreviewForm, DungeonSourceForm
from sessions_app.forms.game_system import NewCampaignSystemForm
from sessions_app.importers.dungeons.images import ImageDraft, compute_image_digest
from sessions_app.models import Campaign, Dungeon, DungeonImport
from sessions_app.presenters.dungeon_preview import (
    build_image_preview_variables,
    build_preview_variables,
)
from sessions_app.selectors import access
from sessions_app.services.campaigns import start_named_crawl
from sessions_app.services.dungeon_imports.planning import plan_import
from sessions_app.services.dungeon_imports.saving import save_dungeon_draft, save_image_draft
from sessions_app.services.dungeon_imports.undoing import UnacceptedLossError, undo_import


@require_http_methods(FORM_METHODS)
def import_dungeon(
    request: HttpRequest, campaign_pk: int | None = None, dungeon_pk: int | None = None
) -> HttpResponse:
    """Import into dungeon `dungeon_pk`, into campaign `campaign_pk`, or into a new campaign."""
    dungeon = campaign = None
    if dungeon_pk is not None:
        dungeon = access.get_campaign_object(request, Dungeon, dungeon_pk)
        campaign = dungeon.campaign
    elif campaign_pk is not None:
        campaign = access.get_campaign(request, campaign_pk)
    variables: dict[str, Any] = {"campaign": campaign, "dungeon": dungeon, "error": ""}
    if request.method == "POST":
        try:
            if "draft" in request.POST:
                return _submit_preview(
                    request, DungeonPreviewForm.load_from_post(request.POST), variables
                )
            return _submit_source(request, variables)
        except InputError as error:
            variables["error"] = str(error)
    status = 422 if variables["error"] else 200
    return render(request, "campaigns/dungeon_import.html", variables, status=status)


@require_POST
def undo_dungeon_import(request: HttpRequest, pk: int) -> HttpResponse:
    """Undo the latest import into dungeon `pk`, if its id is the posted `import_id`.

    If that would remove later work, it asks first.
    """
    dungeon = access.get_campaign_object(request, Dungeon, pk)
    record = DungeonImport.objects.filter(dungeon=dungeon).first()
    if not record or str(record.pk) != request.POST.get("import_id"):
        messages.error(request, "That import was already undone, or another has followed it.")
        return redirect("dungeon", pk)
    try:
        remaining, kept_items = undo_import(
            record,
            is_owner=access.is_campaign_owner(request, dungeon.campaign),
            accepted_loss=request.POST.get("accepted_loss", ""),
        )
    except UnacceptedLossError as error:
        variables = {"dungeon": dungeon, "import_id": record.pk, "loss": str(error)}
        return render(request, "campaigns/undo_import.html", variables)
    sentences = ["The import was undone."]
    if not isinstance(remaining, Dungeon):
        sentences.append(f"“{dungeon}” is in the trash for 30 days, with all that was added to it.")
    if kept_items:
        sentences.append(f"Kept, because you have edited or used them: {', '.join(kept_items)}.")
    messages.success(request, " ".join(sentences))
    if isinstance(remaining, Dungeon):
        return redirect("dungeon", pk)
    return redirect("campaign", remaining.pk) if remaining else redirect("home")


def _submit_source(request: HttpRequest, variables: dict[str, Any]) -> HttpResponse:
    form = DungeonSourceForm(request.POST, request.FILES, dungeon=variables["dungeon"])
    draft = form.read_source()
    if isinstance(draft, ImageDraft):
        return _submit_image(request, form, draft, variables)
    return _render_preview(request, DungeonPreviewForm(draft), variables)


def _submit_image(
    request: HttpRequest, form: DungeonSourceForm, draft: ImageDraft, variables: dict[str, Any]
) -> HttpResponse:
    """Save `draft` if its preview sent it, and otherwise render that preview."""
    dungeon, digest = variables["dungeon"], compute_image_digest(draft.content, b"")
    if request.POST.get("image_digest") == digest:
        try:
            image = save_image_draft(
                draft,
                form.image_name,
                campaign=_get_chosen_campaign(request, variables),
                dungeon=dungeon,
                target_key=request.POST.get("target", ""),
                owner=request.user,
                system_key=request.POST.get("system_key", ""),
            )
            return redirect("edit_map_image", image.dungeon_id, image.level_id or 0)
        except InputError as error:
            variables = variables | {"error": str(error)}
    level = form.cleaned_data["level"]
    variables = variables | build_image_preview_variables(draft, form.image_name, dungeon, level)
    variables |= {"image_digest": digest, "warnings": form.warnings}
    return _render_preview_page(request, "campaigns/image_preview.html", variables)


def _get_chosen_campaign(request: HttpRequest, variables: dict[str, Any]) -> Campaign | None:
    campaign: Campaign | None = variables["campaign"]
    if not campaign and (campaign_id := request.POST.get("campaign")):
        return access.get_campaign(request, parse_id(campaign_id))
    return campaign


def _submit_preview(
    request: HttpRequest, form: DungeonPreviewForm, variables: dict[str, Any]
) -> HttpResponse:
    campaign = _get_chosen_campaign(request, variables)
    try:
        form.apply_edits(request.POST)
        draft = form.build_final_draft()
        # A new key changes which stored area is updated, so the preview must say so first.
        if "save" not in request.POST or (variables["dungeon"] and form.has_new_keys):
            return _render_preview(request, form, variables)
        dungeon = save_dungeon_draft(
            draft,
            campaign=campaign,
            dungeon=variables["dungeon"],
            owner=request.user,
            system_key=request.POST.get("system_key", ""),
        )
    except InputError as error:
        return _render_preview(request, form, variables | {"error": str(error)})
    if request.POST["save"] == "start":
        try:
            return redirect("crawl", start_named_crawl(dungeon.campaign, "", dungeon=dungeon).pk)
        except InputError as error:
            messages.error(request, str(error))
    messages.success(request, f"Imported “{dungeon}”.")
    return redirect("dungeon", dungeon.pk)


def _render_preview(
    request: HttpRequest, form: DungeonPreviewForm, variables: dict[str, Any]
) -> HttpResponse:
    plan = plan_import(form.draft, variables["dungeon"])
    variables = variables | build_preview_variables(form.draft, plan) | {"form": form}
    return _render_preview_page(request, "campaigns/dungeon_preview.html", variables)


def _render_preview_page(
    request: HttpRequest, template_name: str, variables: dict[str, Any]
) -> HttpResponse:
    campaigns = access.get_accessible_campaigns(request).filter(is_archived=False)
    choices = [] if variables["campaign"] else campaigns.values_list("pk", "name")
    status = 422 if variables["error"] else 200
    system_field = NewCampaignSystemForm(initial=request.POST.dict())["system_key"]
    variables = variables | {"campaign_choices": choices, "system_field": system_field}
    return render(request, template_name, variables, status=status)
