"""Renaming serialized tables so that each link keeps its target, or its lack of one."""

from collections.abc import Callable, Collection

from encounters_app.domain.drafts import find_unused_name, get_name_key
from encounters_app.domain.links import find_links, retarget_links, retarget_text_links
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Row as DomainRow
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.links import TableIndex, build_table_index, resolve_link
from sessions_app.models import Area
from sessions_app.services.archive.schema import SPECS_BY_MODEL
from sessions_app.services.archive.specs import Row

TABLE_SPEC, TABLE_ROW_SPEC = SPECS_BY_MODEL[EncounterTable], SPECS_BY_MODEL[TableRow]
AREA_SPEC = SPECS_BY_MODEL[Area]
# Serialized tables share one namespace, as if this user owned them all.
_PLACEHOLDER_OWNER_ID = -1

# Returns the id of the table that a link refers to.
type LinkResolver = Callable[[Link], int | None]


def get_row_links(row: Row) -> set[Link]:
    """Return the links in the serialized table row `row`."""
    return find_links([_to_domain_row(row)])


def rewrite_links(row: Row, get_new_name: Callable[[Link], str | None]) -> Row:
    """Return a copy of `row` whose links point to `get_new_name(link)` where that is not None."""
    retargeted = retarget_links(_to_domain_row(row), get_new_name)
    return row | {"text": retargeted.text, "sequel": retargeted.sequel}


def create_resolver(index: TableIndex, owner_id: int | None) -> LinkResolver:
    """Return the resolver of links in the tables of `owner_id`, among the tables in `index`."""
    return lambda link: table.pk if (table := resolve_link(link, owner_id, index)) else None


def create_file_resolver(tables: list[Row]) -> LinkResolver:
    """Return the resolver of links among the serialized `tables`."""
    return create_resolver(build_row_index(tables, _PLACEHOLDER_OWNER_ID), _PLACEHOLDER_OWNER_ID)


def build_row_index(tables: list[Row], owner_id: int | None) -> TableIndex:
    """Index the serialized `tables` as if `owner_id` owned them."""
    return build_table_index(
        EncounterTable(pk=table["id"], owner_id=owner_id, key=get_name_key(table["name"]))
        for table in tables
    )


def assign_unused_names(tables: list[Row], used_keys: Collection[str]) -> None:
    """Number the name of each of `tables` that is in `used_keys` or repeats an earlier one."""
    assigned_keys = set(used_keys)
    unavailable_keys = assigned_keys | {get_name_key(table["name"]) for table in tables}
    for table in tables:
        if get_name_key(table["name"]) in assigned_keys:
            table["name"] = find_unused_name(table["name"], unavailable_keys)
        assigned_keys.add(get_name_key(table["name"]))
        unavailable_keys.add(get_name_key(table["name"]))


def preserve_links(
    row: Row, *, resolve_old: LinkResolver, resolve_new: LinkResolver, names: dict[int, str]
) -> Row:
    """Return `row` with links that `resolve_new` resolves as `resolve_old` did the originals.

    `names` has the link text of each table id. A broken link gets a name that no table has.
    """

    def get_new_name(link: Link) -> str | None:
        if (table_id := resolve_old(link)) == resolve_new(link):
            return None
        if table_id:
            return names[table_id]
        name = link.candidate_names[-1]
        while resolve_new(Link(name := f"{name} (missing)")):
            pass
        return name

    return rewrite_links(row, get_new_name)


def preserve_area_links(
    area: Row, *, resolve_old: LinkResolver, resolve_new: LinkResolver, names: dict[int, str]
) -> Row:
    """Like `preserve_links`, for the text of `area`, but leave a broken link as it is.

    Such a link may name a table of a co-GM, or one that an older file omits.
    """

    def get_new_name(link: Link) -> str | None:
        table_id = resolve_old(link)
        return names[table_id] if table_id and table_id != resolve_new(link) else None

    return area | {"notes": retarget_text_links(area.get("notes", ""), get_new_name)}


def _to_domain_row(row: Row) -> DomainRow:
    return DomainRow(row["low"], row["high"], row["text"], sequel=row.get("sequel", ""))
