"""A migration runs once, so a starter table that is edited or deleted stays that way.

The tables are stored as their fields, so that nothing here depends on today's models or importers.
"""

import json
from pathlib import Path
from typing import Any

from django.db import migrations

SOURCE = Path(__file__).with_name("starter_library.json")


def fill_library(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    tables = apps.get_model("encounters_app", "EncounterTable").objects.using(alias)
    row_model = apps.get_model("encounters_app", "TableRow")
    for starter in json.loads(SOURCE.read_bytes()):
        name, rows = starter["name"], starter["rows"]
        table, is_new = tables.get_or_create(
            owner=None, key=name.casefold(), defaults={"name": name, "die": starter["die"]}
        )
        if is_new:
            row_model.objects.using(alias).bulk_create(row_model(table=table, **r) for r in rows)


class Migration(migrations.Migration):
    dependencies = [("encounters_app", "0001_initial")]
    operations = [migrations.RunPython(fill_library, migrations.RunPython.noop)]
