from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0002_standard_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="plannedevent",
            name="dice_key",
            field=models.PositiveBigIntegerField(editable=False, null=True),
        ),
    ]
