"""Changes to a campaign's player link and to the detail that its page shows."""

from django.db import transaction

from sessions_app.models import Campaign
from sessions_app.models.campaigns import generate_secret
from sessions_app.services.locking import lock_campaign
from sessions_app.services.signals import player_link_changed


def update_sharing(campaign: Campaign, **values: bool | str) -> None:
    """Store the field `values` on `campaign`, leave its other fields untouched, and reload it."""
    with lock_campaign(campaign.pk):
        previous = Campaign.objects.get(pk=campaign.pk)
        Campaign.objects.filter(pk=campaign.pk).update(**values)
        campaign.refresh_from_db()
        if values.keys() & {"player_token", "is_link_enabled"}:
            states = {previous.player_token: "replaced"}
            states[campaign.player_token] = "on" if campaign.is_link_enabled else "off"
            transaction.on_commit(lambda: player_link_changed.send(Campaign, states=states))


def rotate_player_token(campaign: Campaign) -> None:
    """Give `campaign` a new `player_token` to invalidate the old URL. A disabled link stays so."""
    update_sharing(campaign, player_token=generate_secret())
