"""Create an override for each line that is already hidden or reworded."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Max, OuterRef, Q, Subquery

# The kinds of entry that a move can log as public.
PUBLIC_KINDS = ("fight", "timer", "ran_out", "event", "rest", "session")


def create_line_overrides(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    alias = schema_editor.connection.alias
    crawls, entries, overrides = (
        apps.get_model("sessions_app", name).objects.using(alias)
        for name in ("Crawl", "LogEntry", "LineOverride")
    )
    rows = entries.filter(Q(is_public=False) | ~Q(public_text=""), kind__in=PUBLIC_KINDS).values(
        "crawl_id", "completed_stretch_count", "text", "is_public", "public_text"
    )
    rows_by_key = {tuple(row.values())[:3]: row for row in rows}
    overrides.bulk_create(overrides.model(**row) for row in rows_by_key.values())
    ends = (
        overrides.filter(crawl=OuterRef("pk"))
        .values("crawl")
        .annotate(end=Max("completed_stretch_count") + 1)
    )
    crawls.filter(pk__in=overrides.values("crawl")).update(
        line_override_end=Subquery(ends.values("end"))
    )


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0006_replaced_courses")]

    operations = [migrations.RunPython(create_line_overrides, migrations.RunPython.noop)]
