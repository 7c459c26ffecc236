from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0016_dungeon_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="crawl",
            name="has_loot",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="logentry",
            name="loot_json",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="logentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("start", "start"),
                    ("check", "check"),
                    ("encounter", "encounter"),
                    ("omen", "omen"),
                    ("fight", "fight"),
                    ("combat", "combat"),
                    ("timer", "timer"),
                    ("ran_out", "ran_out"),
                    ("event", "event"),
                    ("rest", "rest"),
                    ("setting", "setting"),
                    ("roll", "roll"),
                    ("session", "session"),
                    ("note", "note"),
                    ("result", "result"),
                    ("loot", "loot"),
                    ("visit", "visit"),
                ],
                max_length=10,
            ),
        ),
    ]
