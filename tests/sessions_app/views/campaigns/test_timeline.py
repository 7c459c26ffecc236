from sessions_app.domain.events import MAX_EVENTS
from tests.support.dashboard import build_url
from tests.support.factories import PlannedEventFactory

TIMELINE = "30 min: <b>bell\nstretch 12: guards\n23:00 the tide\nevery hour: a patrol"


def test_timeline_preview_describes_events_without_saving(gm_client, dungeon):
    url = build_url("dungeon_timeline", dungeon.pk) + "?preview"
    html = gm_client.post(url, {"timeline": TIMELINE}).text
    for expected in ("&lt;b&gt;bell", "After 12 stretches (2 h)", "At 23:00", "Every 6 stretches"):
        assert expected in html
    assert "Line 5" in gm_client.post(url, {"timeline": f"{TIMELINE}\nrain"}).text
    assert not dungeon.events.exists()


def test_add_timeline_creates_each_event_once(gm_client, dungeon):
    for _ in range(2):
        gm_client.post(build_url("dungeon_timeline", dungeon.pk), {"timeline": TIMELINE})
    assert list(dungeon.events.values_list("delay", "at_minute", "interval", "is_public")) == [
        ("30 min", None, "", False),
        ("12 stretches", None, "", False),
        ("", 23 * 60, "", False),
        ("", None, "1 hour", False),
    ]


def test_add_timeline_keeps_text_past_event_limit(gm_client, dungeon):
    PlannedEventFactory(dungeon=dungeon)
    timeline = "\n".join(f"{number + 1}: wave" for number in range(MAX_EVENTS))
    response = gm_client.post(build_url("dungeon_timeline", dungeon.pk), {"timeline": timeline})
    assert (response.status_code, dungeon.events.count()) == (422, 1)
    assert "at most 200 events" in response.text
    assert timeline in response.text
