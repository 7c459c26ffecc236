"""Notifies other apps of table changes, since this app cannot import them."""

from django.db import transaction
from django.dispatch import Signal

from encounters_app.models import EncounterTable

# Receivers get `owner_ids`: the owners whose tables changed, with None for the library.
tables_changed = Signal()
# Receivers get `tables`, and return unsaved instances to be saved in the deleting transaction.
tables_deleting = Signal()


def notify_tables_changed(owner_ids: set[int | None]) -> None:
    """Send `tables_changed` with `owner_ids` when the current transaction commits."""
    # Receivers lock campaigns, and a campaign's writer can wait for a table's row lock.
    # Sending inside the transaction could therefore deadlock on PostgreSQL.
    transaction.on_commit(lambda: tables_changed.send_robust(EncounterTable, owner_ids=owner_ids))
