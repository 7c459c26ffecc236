import re

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_KEYED_NAME = re.compile(r"([A-Za-z]{0,2}[0-9]{1,4}[A-Za-z]?)\. (\S.*)")


def split_area_keys(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Turn “12. Well” into key 12 and name Well, unless its level already has that key."""
    areas = apps.get_model("sessions_app", "Area").objects.using(schema_editor.connection.alias)
    areas_by_key = {}
    for area in areas.only("dungeon", "level", "name").order_by("id"):
        if match := _KEYED_NAME.fullmatch(area.name):
            area.key, area.name = match.groups()
            scoped_key = (area.dungeon_id, area.level_id, area.key.casefold())
            if scoped_key not in areas_by_key:
                areas_by_key[scoped_key] = area
    areas.bulk_update(areas_by_key.values(), ["key", "name"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0009_area_keys_and_maps")]

    operations = [migrations.RunPython(split_area_keys)]
