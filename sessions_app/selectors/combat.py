"""What a fight reads besides the state: characters' statistics and copied stat blocks."""

from functools import lru_cache

import msgspec

from encounters_app.domain.creatures import Creature
from sessions_app.domain.combat.state import CharacterStatistics
from sessions_app.models import Character, StatBlockCopy
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_STATISTICS_QUERY = CompiledQuery(
    lambda: Character.objects.filter(campaign=QueryParameter("campaign_id")).values_list(
        "pk", *CharacterStatistics._fields
    )
)


def load_character_statistics(campaign_id: int) -> dict[int, CharacterStatistics]:
    """Return the statistics of the characters of the campaign `campaign_id`, keyed by id."""
    rows = _STATISTICS_QUERY.fetch_rows(campaign_id=campaign_id)
    return {pk: CharacterStatistics(*values) for pk, *values in rows}


def find_stat_block(crawl_id: int, key: str) -> Creature | None:
    """Return the stat block that the crawl `crawl_id` copied under `key`, or None."""
    try:
        return _load_stat_block(crawl_id, key) if key else None
    except StatBlockCopy.DoesNotExist:
        return None


@lru_cache(maxsize=512)
def _load_stat_block(crawl_id: int, key: str) -> Creature:
    """`key` is a digest of the result, so a cached result is never stale."""
    row = StatBlockCopy.objects.filter(crawl=crawl_id, key=key)[:1].get()
    return msgspec.convert(row.stat_block_json, Creature)
