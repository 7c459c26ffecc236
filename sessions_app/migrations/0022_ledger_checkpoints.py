import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0021_real_time_lights"),
    ]

    operations = [
        migrations.CreateModel(
            name="LedgerCheckpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("end_count", models.PositiveIntegerField()),
                ("move_number", models.PositiveIntegerField()),
                ("system_key", models.CharField(max_length=20)),
                ("content", models.BinaryField()),
                (
                    "crawl",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.crawl",
                    ),
                ),
            ],
        ),
    ]
