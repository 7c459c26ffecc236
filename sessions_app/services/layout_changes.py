"""Invalidates the cached layouts of a campaign when part of a dungeon is saved."""

from typing import Any

from sessions_app.models import Area, Campaign, Connection, Level, MapImage
from sessions_app.models.campaigns import generate_secret

LAYOUT_MODELS = (Area, Connection, Level, MapImage)


def renew_layout_token(
    instance: Area | Connection | Level | MapImage, using: str, **kwargs: Any
) -> None:
    """Receive `post_save` of `instance` in database `using`. Bulk writes use `lock_campaign`."""
    campaigns = Campaign.objects.using(using).filter(dungeons=instance.dungeon_id)
    campaigns.update(layout_token=generate_secret())
