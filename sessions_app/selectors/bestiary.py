"""The bestiary of a campaign."""

from encounters_app.domain.bestiary import Bestiary
from encounters_app.selectors.bestiary import get_creature_versions, load_bestiary
from sessions_app.models import Campaign
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_NO_BESTIARY = Bestiary(is_enabled=False)
_CREATURE_VERSIONS_QUERY = CompiledQuery(lambda: get_creature_versions(QueryParameter("owner_id")))


def load_campaign_bestiary(campaign: Campaign) -> Bestiary:
    """Return the bestiary of `campaign`, which matches nothing while it `needs_system`."""
    if campaign.needs_system:
        return _NO_BESTIARY
    version = tuple(_CREATURE_VERSIONS_QUERY.fetch_rows(owner_id=campaign.owner_id))
    return load_bestiary(campaign.owner_id, campaign.system.bestiary, version)
