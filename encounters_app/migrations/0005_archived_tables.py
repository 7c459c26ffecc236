from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("encounters_app", "0004_creatures"),
    ]

    operations = [
        migrations.AddField(
            model_name="encountertable",
            name="is_archived",
            field=models.BooleanField(
                default=False,
                help_text="Left out of lists and choices. It still works where it is used.",
                verbose_name="archived",
            ),
        ),
    ]
