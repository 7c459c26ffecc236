"""The import form for a table field of a dungeon, a level or an area."""

import re
from copy import replace
from typing import Any

from django.db.models import Model
from django.http import QueryDict

from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import MAX_NAME_LENGTH
from encounters_app.forms.table_import import ImportForm
from encounters_app.importers.tables import ImportedTable
from encounters_app.models import EncounterTable
from sessions_app.domain.daylight import find_day_night_pair
from sessions_app.forms.preparation import NIGHT_FIELD_PREFIX
from sessions_app.selectors.preparation import get_root_campaign

# The importer's name for a table that has none, before any column heading or number.
_PLACEHOLDER_NAME = re.compile(r"^Pasted table(?=$|: | \(\d+\))")


class TablePasteForm(ImportForm):
    """Imports tables for the owner of the campaign of `instance`, to fill its `field_name`.

    A table with no name is named after `instance_name`, or `instance` if that is blank.
    A co-GM, for whom `is_owner` is False, may add to the owner's tables but not overwrite them.
    """

    def __init__(
        self,
        data: QueryDict,
        files: Any,
        *,
        instance: Model,
        field_name: str,
        is_owner: bool,
        instance_name: str = "",
    ) -> None:
        self.field_name = field_name
        name = normalize_line(instance_name) or str(instance)
        # "paranormal_table" gives "Crypt (paranormal)", which does not collide with "Crypt".
        purpose = field_name.removesuffix("table").replace("_", " ").strip()
        self.default_name = f"{name} ({purpose})" if purpose else name
        super().__init__(
            data,
            files,
            owner_id=get_root_campaign(instance).owner_id,
            is_replace_allowed=is_owner,
        )

    def save_selected(self) -> dict[str, EncounterTable]:
        """Save the tables as `save` does, and return the selected one, keyed by `field_name`.

        If it is half of a day and night pair, both are returned, each keyed by its own field.
        """
        if not (tables_by_prefix := self.save()):
            return {}
        prefixes, tables = list(tables_by_prefix), list(tables_by_prefix.values())
        # The value of the save button is a form prefix, or "all".
        index = prefixes.index(self.data["save"]) if self.data["save"] in prefixes else 0
        # The names as imported, since the user may have renamed the tables in the preview.
        names = [form.imported.draft.name for form in self.table_forms if form.prefix in prefixes]
        if pair := find_day_night_pair(names, index):
            day_field = self.field_name.removeprefix(NIGHT_FIELD_PREFIX)
            return {day_field: tables[pair[0]], NIGHT_FIELD_PREFIX + day_field: tables[pair[1]]}
        return {self.field_name: tables[index]}

    def _read_tables(self, source: bytes | str, filename: str) -> list[ImportedTable]:
        return list(map(self._apply_default_name, super()._read_tables(source, filename)))

    def _apply_default_name(self, table: ImportedTable) -> ImportedTable:
        name = _PLACEHOLDER_NAME.sub(lambda _: self.default_name, table.draft.name)
        return replace(table, draft=replace(table.draft, name=name[:MAX_NAME_LENGTH]))
