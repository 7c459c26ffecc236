"""The encounter tables that one request reads."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from encounters_app.domain.bestiary import Bestiary
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Table, select_available_table
from encounters_app.models import EncounterTable
from encounters_app.selectors.links import find_linked_table
from encounters_app.selectors.matches import match_table
from sessions_app.models import Area, Dungeon
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter

# The columns of an area that name its tables, in order of precedence at night.
AREA_TABLE_COLUMNS = ("night_table", "table", "level__night_table", "level__table")
# The values of `AREA_TABLE_COLUMNS`.
type AreaTableIds = tuple[int | None, ...]

_TABLE_QUERY = CompiledQuery(lambda: EncounterTable.objects.filter(pk=QueryParameter("table_id")))


class TableCache:
    """Loads each table, link target and area at most once. Tables have their creatures."""

    def __init__(self, load_bestiary: Callable[[], Bestiary]) -> None:
        self._load_bestiary = load_bestiary
        self._tables: dict[int | None, Table | None] = {}
        self._linked_tables: dict[tuple[int | None, str], Table | None] = {}
        self._area_table_ids: dict[int, AreaTableIds] = {}

    @cached_property
    def bestiary(self) -> Bestiary:
        return self._load_bestiary()

    def add_areas(self, area_table_ids: Mapping[int, AreaTableIds]) -> None:
        """Cache `area_table_ids`, keyed by area id, which another query has already read."""
        self._area_table_ids.update(area_table_ids)

    def get_table(self, table_id: int | None) -> Table | None:
        """Return the table `table_id`, or `None` if there is none."""
        if table_id not in self._tables:
            table = _TABLE_QUERY.fetch_first(table_id=table_id) if table_id else None
            self._tables[table_id] = self._match_table(table.to_table() if table else None)
        return self._tables[table_id]

    def get_area_table(
        self,
        dungeon: Dungeon,
        area_id: int | None,
        *,
        used_row_ids: Iterable[int],
        is_daytime: bool,
    ) -> Table | None:
        """Return the table of `area_id`, its level or `dungeon`, whichever first has a row left."""
        table_ids = () if area_id is None else self._get_area_table_ids(area_id)
        table_ids = (*table_ids, dungeon.night_table_id, dungeon.table_id)
        tables = map(self.get_table, table_ids[1::2] if is_daytime else table_ids)
        return select_available_table(tables, used_row_ids)

    def find_linked_table(self, source: Table, link: Link) -> Table | None:
        """Return the target of `link` in a row of `source`, or `None` if it has none."""
        key = (source.owner_id, link.target)
        if key not in self._linked_tables:
            self._linked_tables[key] = self._match_table(find_linked_table(source, link))
        return self._linked_tables[key]

    def _match_table(self, table: Table | None) -> Table | None:
        return match_table(table, self.bestiary) if table else None

    def _get_area_table_ids(self, area_id: int) -> AreaTableIds:
        if area_id not in self._area_table_ids:
            rows = Area.objects.filter(pk=area_id).values_list(*AREA_TABLE_COLUMNS)
            self._area_table_ids[area_id] = rows.first() or ()
        return self._area_table_ids[area_id]
