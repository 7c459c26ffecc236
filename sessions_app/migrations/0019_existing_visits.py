from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def record_visits(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Mark the first assignment to each area, in each crawl or replaced course, as its discovery."""
    model = apps.get_model("sessions_app", "AreaAssignment")
    assignments = model.objects.using(schema_editor.connection.alias)
    rows = assignments.exclude(area=None).order_by("stretch_number", "id")
    first_ids: dict[tuple[int | None, ...], int] = {}
    for pk, *key in rows.values_list("pk", "crawl", "replaced_course", "area").iterator():
        first_ids.setdefault(tuple(key), pk)
    assignments.bulk_update(
        [model(pk=pk, discovery_json={"area_ids": [key[-1]]}) for key, pk in first_ids.items()],
        ["discovery_json"],
        batch_size=200,
    )


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0018_area_exploration")]

    operations = [migrations.RunPython(record_visits, migrations.RunPython.noop)]
