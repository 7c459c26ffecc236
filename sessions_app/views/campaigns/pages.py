"""A campaign's page and a dungeon's page."""

from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sessions_app.forms.campaigns import CoGmForm
from sessions_app.forms.crawls import NewCrawlForm
from sessions_app.forms.dials import DialsForm
from sessions_app.forms.game_system import GameSystemForm
from sessions_app.forms.timeline import TimelineForm
from sessions_app.models import Campaign, Dungeon
from sessions_app.presenters.campaign_pages import build_campaign_variables, build_dungeon_variables
from sessions_app.presenters.dungeon_layout import build_layout_variables
from sessions_app.selectors import access
from sessions_app.views.campaigns.resources import RESOURCES


@require_safe
def show_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the page of campaign `pk`."""
    return render_parent_page(request, access.get_campaign(request, pk))


@require_safe
def show_dungeon(request: HttpRequest, pk: int) -> HttpResponse:
    """Render the page of dungeon `pk`."""
    return render_parent_page(request, access.get_campaign_object(request, Dungeon, pk))


def render_parent_page(
    request: HttpRequest, parent: Campaign | Dungeon, **invalid_forms: BaseForm
) -> HttpResponse:
    """Return the page of `parent`: with status 422 if `invalid_forms` replace unbound forms."""
    forms: dict[str, Any] = {
        kind: resource.add_form(parent=parent, auto_id=f"{kind}-%s")
        for kind, resource in RESOURCES.items()
        if resource.add_form and isinstance(parent, resource.parent_model)
    }
    if isinstance(parent, Campaign):
        template_name, variables = "campaigns/campaign.html", build_campaign_variables(parent)
        variables["is_owner"] = access.is_campaign_owner(request, parent)
        forms["game_system"] = GameSystemForm(campaign=parent)
        forms["co_gm"] = CoGmForm(parent=parent)
    else:
        template_name, variables = "campaigns/dungeon.html", build_dungeon_variables(parent)
        forms["crawl"] = NewCrawlForm(parent=parent.campaign)
        variables |= build_layout_variables(parent)
        forms["timeline"] = TimelineForm(parent=parent)
        forms["dials"] = DialsForm(dials=parent.starting_dials)
    variables["forms"] = forms | invalid_forms
    return render(request, template_name, variables, status=422 if invalid_forms else 200)
