"""Adding and removing a campaign's co-GMs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from sessions_app.forms.campaigns import CoGmForm
from sessions_app.selectors import access
from sessions_app.services.preparation import lock_instance
from sessions_app.views.campaigns.pages import render_parent_page


@require_POST
def add_co_gm(request: HttpRequest, pk: int) -> HttpResponse:
    """Add the posted `username` as a co-GM of campaign `pk`, which the user must own."""
    with lock_instance(access.get_owned_campaign(request, pk)) as campaign:
        form = CoGmForm(request.POST, parent=campaign)
        if not form.is_valid():
            return render_parent_page(request, campaign, co_gm=form)
        form.save()
    return _redirect_to_co_gms(pk)


@require_POST
def remove_co_gm(request: HttpRequest, pk: int, user_pk: int) -> HttpResponse:
    """Remove co-GM `user_pk` from campaign `pk`. Only the owner may remove another user."""
    is_self = user_pk == request.user.pk
    get_campaign = access.get_campaign if is_self else access.get_owned_campaign
    with lock_instance(get_campaign(request, pk)) as campaign:
        campaign.co_gms.remove(access.get_co_gm(campaign, user_pk).pk)
    return redirect("home") if is_self else _redirect_to_co_gms(pk)


def _redirect_to_co_gms(campaign_id: int) -> HttpResponse:
    return redirect(reverse("campaign", args=[campaign_id], fragment="people"))
