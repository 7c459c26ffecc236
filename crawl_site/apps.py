from typing import Any

from django.apps import AppConfig, apps
from django.db import transaction
from django.db.models.signals import post_delete, post_migrate

from crawl_site.database.link_journal import record_link_states
from sessions_app.services.signals import player_link_changed


class SiteConfig(AppConfig):
    name = "crawl_site"
    verbose_name = "People"

    def ready(self) -> None:
        player_link_changed.connect(record_link_states)
        post_delete.connect(_record_invitation_revoked, sender=self.get_model("Invitation"))
        post_migrate.connect(
            _create_table_editors_group, sender=apps.get_app_config("encounters_app")
        )


def _record_invitation_revoked(instance: Any, using: str, **_: Any) -> None:
    transaction.on_commit(lambda: record_link_states({instance.token: "revoked"}), using)


def _create_table_editors_group(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    """Ensure that the group exists in database `using`, with every permission of `app_config`."""
    # Not `lazy import`: Django resolves every name in this module before it loads the models.
    from django.contrib.auth.management import create_permissions

    from crawl_site.models import TABLE_EDITORS_GROUP

    registry = kwargs.get("apps", apps)
    try:
        groups = registry.get_model("auth", "Group").objects.using(using)
        permissions = registry.get_model("auth", "Permission").objects.using(using)
    except LookupError:
        return
    create_permissions(app_config, verbosity=0, using=using, apps=registry)
    group, _ = groups.get_or_create(name=TABLE_EDITORS_GROUP)
    group.permissions.add(*permissions.filter(content_type__app_label=app_config.label))
