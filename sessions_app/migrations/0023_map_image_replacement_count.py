from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0022_ledger_checkpoints"),
    ]

    operations = [
        migrations.AddField(
            model_name="mapimage",
            name="replacement_count",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
