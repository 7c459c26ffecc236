import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("encounters_app", "0003_standard_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Creature",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("key", models.TextField(editable=False)),
                ("stat_block_json", models.JSONField(default=dict, editable=False)),
                ("edited_at", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave empty for the shared library.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="creatures",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["key"],
                "indexes": [models.Index(fields=["owner", "edited_at"], name="creature_version")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner", "key"), name="one_creature_name_per_gm"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("owner", None)),
                        fields=("key",),
                        name="one_creature_name_in_library",
                    ),
                ],
            },
        ),
    ]
