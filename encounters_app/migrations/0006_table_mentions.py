import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def store_mentions(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    # Mentions are derived from the rows, so this uses the current parser, and imports it late.
    from encounters_app.domain.mentions.storage import encode_mentions

    alias = schema_editor.connection.alias
    mentions = apps.get_model("encounters_app", "TableMentions").objects.using(alias)
    rows = apps.get_model("encounters_app", "TableRow").objects.using(alias)
    for table in apps.get_model("encounters_app", "EncounterTable").objects.using(alias):
        texts = rows.filter(table=table).values_list("text", flat=True)
        encoded = encode_mentions(texts, {})
        mentions.create(table_id=table.pk, table_edited_at=table.edited_at, mentions_json=encoded)


class Migration(migrations.Migration):
    dependencies = [
        ("encounters_app", "0005_archived_tables"),
    ]

    operations = [
        migrations.CreateModel(
            name="MatchCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("written_name", models.CharField(blank=True, max_length=2000)),
                ("creature_name", models.CharField(blank=True, max_length=120)),
                (
                    "row",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="encounters_app.tablerow",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="TableMentions",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("table_edited_at", models.DateTimeField()),
                ("mentions_json", models.TextField()),
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="encounters_app.encountertable",
                    ),
                ),
            ],
        ),
        migrations.RunPython(store_mentions, migrations.RunPython.noop),
    ]
