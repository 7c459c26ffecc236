from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate, post_save


class SessionsConfig(AppConfig):
    name = "sessions_app"
    verbose_name = "Campaigns"

    def ready(self) -> None:
        # These import models. `lazy import` is no help: Django reads every name in this module.
        from encounters_app.services.signals import tables_changed, tables_deleting
        from sessions_app.services.layout_changes import LAYOUT_MODELS, renew_layout_token
        from sessions_app.services.table_changes import increment_campaign_versions
        from sessions_app.services.trash.deletion import build_table_items

        tables_changed.connect(increment_campaign_versions)
        tables_deleting.connect(build_table_items)
        for model in LAYOUT_MODELS:
            post_save.connect(renew_layout_token, sender=model)
        post_migrate.connect(_maintain_migrated_database, sender=self)


def _maintain_migrated_database(using: str, **kwargs: Any) -> None:
    from django.db.migrations.executor import MigrationExecutor

    from sessions_app.services.maintenance import maintain_database

    executor = MigrationExecutor(connections[using])
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        maintain_database(using)
