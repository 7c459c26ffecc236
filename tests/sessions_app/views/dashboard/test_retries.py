"""Requests that the browser sends late, or twice."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from sessions_app.models import RequestReceipt
from tests.support.dashboard import HTMX_HEADERS

pytestmark = pytest.mark.database


def post_autosave(dashboard, action, key, **fields):
    headers = HTMX_HEADERS | {"X-Autosave": "true", "Idempotency-Key": key}
    return dashboard.client.post(dashboard.get_action_url(action), fields, headers=headers)


def test_repeated_idempotency_key_applies_action_once(dashboard):
    key = uuid4().hex
    for request_key in (key, key, uuid4().hex):
        assert post_autosave(dashboard, "note", request_key, text="Drip").status_code == 200
    assert dashboard.crawl.log_entries.filter(text="Drip").count() == 2


def test_rejected_autosave_returns_reason_and_releases_key(dashboard):
    key = uuid4().hex
    response = post_autosave(dashboard, "note", key, text="x" * 2001)
    assert (response.status_code, "at most 2000 characters" in response.text) == (422, True)
    assert not RequestReceipt.objects.exists()
    assert "must be a UUID" in post_autosave(dashboard, "note", "1", text="Drip").text


def test_expired_receipts_are_deleted(dashboard):
    post_autosave(dashboard, "note", uuid4().hex, text="Drip")
    RequestReceipt.objects.update(created_at=datetime(2000, 1, 1, tzinfo=UTC))
    post_autosave(dashboard, "note", uuid4().hex, text="Drop")
    assert RequestReceipt.objects.count() == 1


def test_late_result_is_saved_on_target_stretch(dashboard):
    field_name = f"result-{dashboard.context.party[0].id}"
    dashboard.perform_action("short_rest").perform_action("party", "1", **{field_name: "17"})
    assert dashboard.crawl.log_entries.get(kind="result").stretch_number == 1
