"""The receiver of `tables_changed`, which refreshes open dashboards."""

from typing import Any

from sessions_app.models import Campaign
from sessions_app.services.locking import notify_campaigns


def increment_campaign_versions(*, owner_ids: set[int | None], **kwargs: Any) -> None:
    """Increment the version of each campaign that can use the tables of `owner_ids`.

    A campaign can reach any of its owner's tables through a link, and any table in the library,
    which is None in `owner_ids`.
    """
    campaigns = Campaign.objects.all()
    notify_campaigns(campaigns if None in owner_ids else campaigns.filter(owner__in=owner_ids))
