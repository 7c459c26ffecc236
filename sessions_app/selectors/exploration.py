"""The visited and cleared areas of a crawl. The rows read are bounded by the dungeon's size."""

from sessions_app.domain.context import Visibility
from sessions_app.domain.exploration import Exploration, MapSubject
from sessions_app.models import AreaOutcome, VisibilityOverride
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.selectors.crawl_context import CrawlContext

_OVERRIDES_QUERY = CompiledQuery(
    lambda: VisibilityOverride.objects.filter(
        # The range of the subjects that start with “area”, which can use the unique index.
        crawl=QueryParameter("crawl_id"),
        subject__gte=MapSubject.AREA.value,
        subject__lt="areb",
    ).values_list("subject", "is_public", "public_text")
)
_CLEARED_QUERY = CompiledQuery(
    lambda: (
        AreaOutcome.objects.filter(
            crawl=QueryParameter("crawl_id"), move_number__lte=QueryParameter("move_number")
        )
        .order_by("move_number")
        .values_list("area", "is_cleared")
    )
)


def load_exploration(context: CrawlContext) -> Exploration:
    """Return the exploration of `context`. Occupied areas count as visited."""
    discoveries = context.discoveries
    occupied_ids = [member.area_id for member in context.party if member.area_id is not None]
    return Exploration(
        frozenset(occupied_ids + [pk for _, item in discoveries for pk in item.area_ids]),
        frozenset([pk for _, item in discoveries for pk in item.connection_ids]),
        load_map_overrides(context.crawl_id),
    )


def load_map_overrides(crawl_id: int) -> dict[str, dict[int, Visibility]]:
    """Return the overrides of `crawl_id` that have a `MapSubject`, by prefix and then by id."""
    overrides: dict[str, dict[int, Visibility]] = {}
    for subject, is_public, public_text in _OVERRIDES_QUERY.fetch_rows(crawl_id=crawl_id):
        prefix, _, object_id = subject.partition(":")
        overrides.setdefault(prefix, {})[int(object_id)] = Visibility(is_public, public_text)
    return overrides


def load_cleared_area_ids(context: CrawlContext) -> set[int]:
    """Return the ids of the areas that are cleared in `context`."""
    rows = _CLEARED_QUERY.fetch_rows(crawl_id=context.crawl_id, move_number=context.move_number)
    return {area_id for area_id, is_cleared in dict(rows).items() if is_cleared}


def find_area_outcome(context: CrawlContext, area_id: int) -> AreaOutcome | None:
    """Return the outcome that applies to `area_id` in `context`, or None."""
    outcomes = AreaOutcome.objects.filter(
        crawl=context.crawl_id, area=area_id, move_number__lte=context.move_number
    )
    return outcomes.order_by("move_number").last()
