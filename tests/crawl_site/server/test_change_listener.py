import queue

import pytest
from django.db import connection

from crawl_site.server import change_listener
from sessions_app.models import Campaign
from sessions_app.services.locking import campaign_changed
from tests.support.factories import CampaignFactory


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no notifications.")
@pytest.mark.django_db(transaction=True)
def test_listener_relays_updates_before_and_after_disconnection(monkeypatch):
    monkeypatch.setattr(change_listener, "LISTEN_TIMEOUT_SECONDS", 0.05)
    campaign, campaign_ids = CampaignFactory(), queue.Queue()

    def record_campaign_id(campaign_id, **_):
        campaign_ids.put(campaign_id)

    def update_until_notified():
        for _ in range(200):
            # Unlike `lock_campaign`, this sends no signal of its own.
            Campaign.objects.update(version=7)
            try:
                return campaign_ids.get(timeout=0.1)
            except queue.Empty:
                continue
        return None

    campaign_changed.connect(record_campaign_id)
    listener = change_listener.ChangeListener()
    listener.start()
    try:
        assert update_until_notified() == campaign.pk
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND query LIKE 'LISTEN%'"
            )
            assert cursor.fetchall() == [(True,)]
        campaign_ids = queue.Queue()
        assert update_until_notified() == campaign.pk
    finally:
        listener.stop()
        campaign_changed.disconnect(record_campaign_id)
