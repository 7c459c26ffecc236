from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE_STATEMENTS = [
    """
    CREATE FUNCTION notify_campaign_changed() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_notify('stretchkeeper_campaigns', OLD.id::text);
        RETURN NULL;
    END $$
    """,
    """
    CREATE TRIGGER notify_campaign_changed AFTER UPDATE OR DELETE ON sessions_app_campaign
    FOR EACH ROW EXECUTE FUNCTION notify_campaign_changed()
    """,
]


def create_trigger(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        for statement in CREATE_STATEMENTS:
            schema_editor.execute(statement)


def drop_trigger(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP FUNCTION notify_campaign_changed CASCADE")


class Migration(migrations.Migration):
    dependencies = [("crawl_site", "0002_standard_names"), ("sessions_app", "0002_standard_names")]
    operations = [migrations.RunPython(create_trigger, drop_trigger)]
