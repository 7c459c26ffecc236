"""Loading a crawl and its stored state."""

from django.http import Http404

from sessions_app.models import Crawl, Move
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

_CRAWL_QUERY = CompiledQuery(
    lambda: Crawl.objects.select_related("campaign", "dungeon").filter(
        pk=QueryParameter("crawl_id")
    )
)
_MOVE_QUERY = CompiledQuery(
    lambda: Move.objects.filter(
        crawl=QueryParameter("crawl_id"), number=QueryParameter("move_number")
    )
)


def load_crawl(crawl_id: int) -> Crawl:
    """Return `crawl_id` with its campaign and dungeon, or raise `Http404`. Checks no access."""
    if not (crawl := _CRAWL_QUERY.fetch_first(crawl_id=crawl_id)):
        raise Http404
    return crawl


def get_move(crawl: Crawl, number: int) -> Move:
    """Return the move `number` of `crawl`, or raise `Http404` if the crawl has been deleted."""
    if not (move := _MOVE_QUERY.fetch_first(crawl_id=crawl.pk, move_number=number)):
        raise Http404
    return move
