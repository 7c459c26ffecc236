"""The home page, and its forms that create a campaign or start a crawl."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from encounters_app.common.errors import InputError
from sessions_app.forms.campaigns import NewCampaignForm
from sessions_app.forms.choice_fields import set_field_queryset
from sessions_app.forms.crawls import NewCrawlForm, QuickStartForm
from sessions_app.models import Campaign
from sessions_app.presenters.campaign_pages import build_home_variables
from sessions_app.selectors.access import get_accessible_campaigns
from sessions_app.selectors.preparation import find_default_dungeon, get_next_crawl_clock
from sessions_app.services.campaigns import (
    AmbiguousDungeonError,
    create_campaign,
    start_crawl_for_user,
)
from sessions_app.services.samples import create_sample_campaign
from sessions_app.views.campaigns.pages import render_parent_page

# Both forms have a field `name`, so one needs different element ids.
_CAMPAIGN_AUTO_ID = "campaign-%s"


@require_safe
def show_home(request: HttpRequest) -> HttpResponse:
    """Render the user's campaigns and their unfinished crawls."""
    return _render_home(request)


@require_POST
def add_campaign(request: HttpRequest) -> HttpResponse:
    """Create an empty campaign and redirect to it."""
    form = NewCampaignForm(request.POST, auto_id=_CAMPAIGN_AUTO_ID)
    if form.is_valid():
        try:
            return redirect("campaign", create_campaign(owner=request.user, **form.cleaned_data).pk)
        except InputError as error:
            form.add_error(error.field, str(error))
    return _render_home(request, campaign_form=form)


@require_POST
def add_crawl(request: HttpRequest) -> HttpResponse:
    """Start a crawl from a name and redirect to its dashboard, or ask for its dungeon."""
    form = QuickStartForm(request.POST)
    set_field_queryset(form, "campaign", get_accessible_campaigns(request))
    if form.is_valid():
        try:
            return redirect("crawl", start_crawl_for_user(request.user, **form.cleaned_data).pk)
        except AmbiguousDungeonError:
            data = form.cleaned_data
            return _render_dungeon_choice(request, name=data["name"], campaign=data["campaign"])
        except InputError as error:
            form.add_error(error.field, str(error))
    return _render_home(request, crawl_form=form)


@require_POST
def add_samples(request: HttpRequest) -> HttpResponse:
    """Create the sample campaign and redirect to it."""
    try:
        return redirect("campaign", create_sample_campaign(request.user).campaign_id)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("home")


def _render_dungeon_choice(request: HttpRequest, *, name: str, campaign: Campaign) -> HttpResponse:
    dungeon = find_default_dungeon(campaign)
    clock = get_next_crawl_clock(campaign)
    data = {
        "name": name,
        "dungeon": dungeon and dungeon.pk,
        "start_day": clock.start_day,
        "start_minute": clock.format_time(0),
    }
    form = NewCrawlForm(data, parent=campaign, auto_id="crawl-%s")
    form.add_error("dungeon", "Which dungeon is this crawl in?")
    return render_parent_page(request, campaign, crawl=form)


def _render_home(request: HttpRequest, **invalid_forms: BaseForm) -> HttpResponse:
    variables = {
        **build_home_variables(get_accessible_campaigns(request)),
        "campaign_form": NewCampaignForm(auto_id=_CAMPAIGN_AUTO_ID),
        "crawl_form": QuickStartForm(),
        **invalid_forms,
    }
    return render(request, "campaigns/home.html", variables, status=422 if invalid_forms else 200)
