"""Campaign versions, which the stream broker polls."""

from collections.abc import Collection

from django.db import connection

from sessions_app.models import Campaign
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_VERSION_QUERY = CompiledQuery(
    lambda: Campaign.objects.filter(pk=QueryParameter("campaign_id")).values_list("pk", "version")
)


def format_id_list(ids: Collection[int]) -> str:
    """Return `ids` as the SQL of an `IN` list.

    For the queries that poll: the ORM takes longer to prepare each id than they take to run.
    """
    return str(list(map(int, ids)))[1:-1] or "NULL"


def get_campaign_versions(campaign_ids: Collection[int]) -> dict[int, int]:
    """Return the version of each of `campaign_ids` that still exists, keyed by id."""
    if len(campaign_ids) == 1:  # The case after a write, where latency matters.
        return dict(_VERSION_QUERY.fetch_rows(campaign_id=next(iter(campaign_ids))))
    id_list = format_id_list(campaign_ids)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, version FROM {Campaign._meta.db_table} WHERE id IN ({id_list})")
        return dict(cursor.fetchall())
