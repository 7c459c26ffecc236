from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0003_planned_event_dice_key"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="bestiary_mode",
            field=models.CharField(blank=True, max_length=20, verbose_name="bestiary"),
        ),
        # Existing campaigns get “Other”, and new ones the default below.
        migrations.AddField(
            model_name="campaign",
            name="game_system",
            field=models.CharField(default="other", max_length=20),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="game_system",
            field=models.CharField(default="fifth_2024", max_length=20),
        ),
        migrations.AddField(
            model_name="campaign",
            name="hit_point_mode",
            field=models.CharField(blank=True, max_length=20, verbose_name="hit points"),
        ),
        migrations.AddField(
            model_name="campaign",
            name="initiative_mode",
            field=models.CharField(blank=True, max_length=20, verbose_name="initiative"),
        ),
        migrations.AddField(
            model_name="campaign",
            name="is_system_chosen",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="morale_mode",
            field=models.CharField(blank=True, max_length=20, verbose_name="morale"),
        ),
    ]
