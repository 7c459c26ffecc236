from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("crawl_site", "0001_initial")]

    operations = [
        migrations.RenameField("invitation", "expires", "expires_at"),
        migrations.RenameField("invitation", "made_by", "created_by"),
    ]
