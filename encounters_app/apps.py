from django.apps import AppConfig


class EncountersConfig(AppConfig):
    name = "encounters_app"
    verbose_name = "Encounters"

    def ready(self) -> None:
        # These import models. `lazy import` is no help: Django reads every name in this module.
        from encounters_app.services.matches import store_mentions
        from encounters_app.services.signals import tables_changed

        tables_changed.connect(store_mentions)
