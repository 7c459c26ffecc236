import django.db.models.deletion
from django.db import migrations, models

import sessions_app.models.campaigns


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0017_ledger"),
    ]

    operations = [
        migrations.CreateModel(
            name="AreaOutcome",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("move_number", models.PositiveIntegerField()),
                ("completed_stretch_count", models.PositiveIntegerField()),
                ("is_cleared", models.BooleanField()),
                ("defeated_json", models.JSONField(default=dict)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="areaassignment",
            name="discovery_json",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="layout_token",
            field=models.CharField(
                default=sessions_app.models.campaigns.generate_secret, editable=False, max_length=32
            ),
        ),
        migrations.AddIndex(
            model_name="areaassignment",
            index=models.Index(
                condition=models.Q(("discovery_json__isnull", False)),
                fields=["crawl", "stretch_number"],
                name="discovery_by_stretch",
            ),
        ),
        migrations.AddField(
            model_name="areaoutcome",
            name="area",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="sessions_app.area",
            ),
        ),
        migrations.AddField(
            model_name="areaoutcome",
            name="crawl",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="sessions_app.crawl",
            ),
        ),
        migrations.AddField(
            model_name="areaoutcome",
            name="replaced_course",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="sessions_app.replacedcourse",
            ),
        ),
        migrations.AddIndex(
            model_name="areaoutcome",
            index=models.Index(
                condition=models.Q(("replaced_course__isnull", False)),
                fields=["replaced_course"],
                name="areaoutcome_course",
            ),
        ),
        migrations.AddIndex(
            model_name="areaoutcome",
            index=models.Index(fields=["crawl", "move_number"], name="area_outcome_by_move"),
        ),
    ]
