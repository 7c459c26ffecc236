from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("encounters_app", "0002_starter_library")]
    operations = [
        migrations.RenameField("tablerow", "once_only", "is_once_only"),
        migrations.AlterField(
            "tablerow", "is_once_only", models.BooleanField("once only", default=False)
        ),
    ]
