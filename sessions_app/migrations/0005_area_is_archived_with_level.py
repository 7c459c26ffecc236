from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_areas_of_archived_levels(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    areas = apps.get_model("sessions_app", "Area").objects.using(schema_editor.connection.alias)
    areas.filter(is_archived=True, level__is_archived=True).update(is_archived_with_level=True)


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0004_game_systems")]

    operations = [
        migrations.AddField(
            model_name="area",
            name="is_archived_with_level",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(mark_areas_of_archived_levels, migrations.RunPython.noop),
    ]
