"""The game system card of a campaign's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from sessions_app.forms.game_system import GameSystemForm
from sessions_app.selectors import access
from sessions_app.services.game_systems import set_game_system
from sessions_app.services.preparation import lock_instance
from sessions_app.views.campaigns.pages import render_parent_page


@require_POST
def save_game_system(request: HttpRequest, pk: int) -> HttpResponse:
    """Save the posted system and overrides of campaign `pk`."""
    with lock_instance(access.get_campaign(request, pk)) as campaign:
        form = GameSystemForm(request.POST, campaign=campaign)
        if not form.is_valid():
            return render_parent_page(request, campaign, game_system=form)
        overrides = dict(form.cleaned_data)
        set_game_system(campaign, overrides.pop("game_system"), **overrides)
    return redirect(reverse("campaign", args=[pk], fragment="game-system"))
