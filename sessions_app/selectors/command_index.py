"""The areas, creatures and tables that the command palette searches."""

from typing import NamedTuple

from encounters_app.domain.links import LIBRARY_PREFIX
from encounters_app.domain.row_parser import LINK_PATTERN
from encounters_app.models import EncounterTable
from encounters_app.selectors.access import get_selectable_tables
from sessions_app.domain.layout import LayoutArea
from sessions_app.selectors.crawl_context import CrawlContext


class CommandIndex(NamedTuple):
    """`table_links` has the name and the `[[link]]` of each of `tables` that a link can name."""

    areas: list[LayoutArea]
    creature_names: list[str]
    tables: list[EncounterTable]
    table_links: list[tuple[str, str]]


def build_command_index(context: CrawlContext) -> CommandIndex:
    """Return the areas and creatures of the crawl in `context`, and the tables of its GM."""
    tables = list(get_selectable_tables(context.gm_id).only("name", "key", "owner"))
    owned_keys = {table.key for table in tables if table.owner_id}
    table_links = []
    for table in tables:
        is_shadowed = not table.owner_id and table.key in owned_keys
        target = LIBRARY_PREFIX * is_shadowed + table.name
        if (link := LINK_PATTERN.fullmatch(f"[[{target}]]")) and link["target"] == target:
            table_links.append((target, link[0]))
    return CommandIndex(
        [area for area in context.layout.active_areas if not area.is_corridor],
        sorted(entry.name for entry in context.bestiary.list_entries()),
        tables,
        table_links,
    )
