"""Saving the tables of one import, for the import form and the `import_tables` command."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import (
    TableDraft,
    find_unused_name,
    get_name_key,
    validate_total_row_count,
)
from encounters_app.domain.links import rename_draft_links
from encounters_app.models import EncounterTable
from encounters_app.selectors.tables import get_tables_by_key
from encounters_app.services.table_writes import DuplicateNameError, commit_writes, prepare_write
from encounters_app.services.tables import set_tables_archived


class ConflictPolicy(Enum):
    """What to do with an imported table whose name is in use."""

    REJECT = auto()
    RENAME = auto()
    REPLACE = auto()


@dataclass(frozen=True)
class ImportItem:
    draft: TableDraft
    # The name in the source, which links in the other items use.
    source_name: str
    conflict_policy: ConflictPolicy
    # The expected version of the table to replace, or None to skip that check.
    version: str | None = None


class ImportItemError(InputError):
    """The item at `item_index` cannot be saved. `__cause__` is the original error."""

    def __init__(self, item_index: int, error: InputError) -> None:
        super().__init__(str(error), error.field)
        self.item_index = item_index


def save_import(items: Sequence[ImportItem], *, owner_id: int | None) -> list[EncounterTable]:
    """Save `items` for `owner_id` (None for the library), and return their tables in order.

    Links between the items are rewritten to the final names. A replaced table is unarchived.

    Raises:
        ImportItemError: An item cannot be saved. Nothing is stored.
        InputError: `items` exceed `MAX_TOTAL_ROWS`, or a concurrent write conflicts with them.
    """
    validate_total_row_count(sum(len(item.draft.rows) for item in items))
    targets = _resolve_conflicts(items, get_tables_by_key(owner_id))
    new_names = {
        get_name_key(item.source_name): name
        for item, (name, _) in zip(items, targets, strict=True)
        if name != item.source_name
    }
    writes = []
    for index, (item, (name, existing)) in enumerate(zip(items, targets, strict=True)):
        draft = rename_draft_links(replace(item.draft, name=name), new_names)
        with _wrap_item_errors(index):
            writes.append(
                prepare_write(draft, owner_id=owner_id, existing=existing, version=item.version)
            )
    commit_writes(writes)
    tables = [write.table for write in writes]
    set_tables_archived(tables, is_archived=False)
    return tables


def _resolve_conflicts(
    items: Sequence[ImportItem], tables_by_key: Mapping[str, EncounterTable]
) -> list[tuple[str, EncounterTable | None]]:
    """Return the final name of each of `items`, with the table that it replaces, if any."""
    used_keys = set(tables_by_key)
    targets: list[tuple[str, EncounterTable | None]] = []
    for index, item in enumerate(items):
        name = item.draft.name
        existing = tables_by_key.get(get_name_key(name))
        if existing and item.conflict_policy is ConflictPolicy.REJECT:
            with _wrap_item_errors(index):
                raise DuplicateNameError(existing)
        if not existing or item.conflict_policy is ConflictPolicy.RENAME:
            name, existing = find_unused_name(name, used_keys), None
        elif any(existing == replaced for _, replaced in targets):
            with _wrap_item_errors(index):
                raise InputError(f"Another table here already replaces “{existing}”.", "name")
        used_keys.add(get_name_key(name))
        targets.append((name, existing))
    return targets


@contextmanager
def _wrap_item_errors(item_index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ImportItemError(item_index, error) from error
