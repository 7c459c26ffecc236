"""Each size limit rejects the request with an error message."""

import pytest

from sessions_app.models import Campaign, Crawl, Dungeon
from tests.support.dashboard import build_url


@pytest.mark.parametrize("name", ["new_campaign", "quick_start", "add_samples"])
def test_create_campaign_is_rejected_at_campaign_limit(dashboard, monkeypatch, name):
    monkeypatch.setattr("sessions_app.services.campaigns.MAX_CAMPAIGNS", 1)
    response = dashboard.client.post(build_url(name), {"name": "One more"}, follow=True)
    assert "at most 1 campaign" in response.text
    assert Campaign.objects.count() == 1


@pytest.mark.parametrize(
    ("limit", "kind"), [("DUNGEONS", "dungeon"), ("DUNGEONS", "crawl"), ("CRAWLS", "crawl")]
)
def test_create_dungeon_or_crawl_is_rejected_at_limit(dashboard, monkeypatch, limit, kind):
    monkeypatch.setattr(f"sessions_app.services.campaigns.MAX_{limit}", 1)
    response = dashboard.client.post(
        build_url("add", kind, dashboard.crawl.campaign_id), {"name": "One more"}
    )
    assert response.status_code == 422
    assert "holds at most 1" in response.text
    assert 'value="One more"' in response.text
    assert (Dungeon.objects.count(), Crawl.objects.count()) == (1, 1)


def test_add_note_is_rejected_at_limit_per_stretch(dashboard, monkeypatch):
    monkeypatch.setattr("sessions_app.services.log_edits.MAX_NOTES_PER_STRETCH", 1)
    dashboard.perform_action("note", text="One")
    assert dashboard.post_action("note", text="Two").status_code == 422
    assert dashboard.find_element("dialog [name=text]")["value"] == "Two"
    assert dashboard.perform_action("end").perform_action("note", text="Two").log_texts[0] == "Two"


def test_add_note_is_rejected_at_future_note_limit(dashboard, monkeypatch):
    monkeypatch.setattr("sessions_app.services.log_edits.MAX_FUTURE_NOTES", 1)
    dashboard.perform_action("note", "5", text="One")
    assert dashboard.post_action("note", "6", text="Two").status_code == 422
    assert dashboard.perform_action("note", text="Now").log_texts[0] == "Now"


@pytest.mark.parametrize("limit", ["MAX_MOVES", "MAX_STRETCHES"])
def test_apply_move_is_rejected_at_crawl_size_limit(dashboard, monkeypatch, limit):
    monkeypatch.setattr(f"sessions_app.services.moves.{limit}", 1)
    assert dashboard.perform_action("end").post_action("end").status_code == 422
    assert "Start a new crawl" in dashboard.error_text
    assert dashboard.perform_action("undo").state.completed_stretch_count == 0
