"""The areas and secret doors that each stretch of a crawl found for the first time."""

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from sessions_app.domain.routes import Discovery
from sessions_app.models import AreaAssignment
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_DISCOVERIES_QUERY = CompiledQuery(
    lambda: (
        AreaAssignment.objects.filter(
            crawl=QueryParameter("crawl_id"),
            stretch_number__lte=QueryParameter("last_stretch"),
            discovery_json__isnull=False,
        )
        .values_list("stretch_number", Cast("discovery_json", TextField()))
        .distinct()
    )
)


def load_discoveries(crawl_id: int, *, last_stretch: int) -> list[tuple[int, Discovery]]:
    """Return the discoveries of `crawl_id` up to `last_stretch`, each after its stretch number."""
    rows = _DISCOVERIES_QUERY.fetch_rows(crawl_id=crawl_id, last_stretch=last_stretch)
    # One call decodes all rows much faster than the field would decode each.
    document = ",".join(f"[{stretch_number},{text}]" for stretch_number, text in rows)
    return msgspec.json.decode(f"[{document}]", type=list[tuple[int, Discovery]])
