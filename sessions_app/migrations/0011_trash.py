import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0010_split_area_keys"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TrashItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("campaign", "Campaign"),
                            ("dungeon", "Dungeon"),
                            ("crawl", "Crawl"),
                            ("table", "Table"),
                        ],
                        max_length=10,
                    ),
                ),
                ("object_id", models.PositiveBigIntegerField()),
                ("name", models.CharField(max_length=120)),
                (
                    "deleted_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("dependencies_json", models.JSONField(default=list)),
                ("is_discarded", models.BooleanField(default=False)),
                ("last_ids_json", models.JSONField(default=dict)),
                ("old_current_crawl_id", models.PositiveBigIntegerField(null=True)),
                ("new_current_crawl_id", models.PositiveBigIntegerField(null=True)),
                ("needs_new_link", models.BooleanField(default=False)),
                ("content", models.BinaryField()),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.campaign",
                    ),
                ),
                ("co_gms", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "container",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.trashitem",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-deleted_at", "-id"],
                "indexes": [models.Index(fields=["kind", "object_id"], name="trash_by_object")],
            },
        ),
    ]
