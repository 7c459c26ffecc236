"""Real-time lights, with an injected wall clock."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_app.common import wall_clock
from sessions_app.models import Campaign
from sessions_app.services.real_time import find_due_crawls, process_due_crawl

START_TIME = 1_800_000_000
WEEK_MINUTES = 7 * 24 * 60


class Scenario:
    """A Shadowdark crawl in which a torch has just been lit, and the wall clock that it reads."""

    def __init__(self, dashboard, monkeypatch):
        self.dashboard, self.wall_time = dashboard, START_TIME
        monkeypatch.setattr(wall_clock, "get_wall_time", lambda: self.wall_time)
        self.campaigns = Campaign.objects.filter(pk=dashboard.crawl.campaign_id)
        self.campaigns.update(game_system="shadowdark")
        dashboard.set_dials(mode="ticking").perform_action("torch")
        self.subject = self.light.subject

    @property
    def light(self):
        return self.dashboard.state.timers[0]

    def wait_minutes(self, minutes, *, has_dashboard=True):
        """Advance the wall clock, and do the work of the server's real-time task."""
        campaign_ids = {self.dashboard.crawl.campaign_id}
        for step in [1] * minutes if has_dashboard else [minutes]:
            self.wall_time += 60 * step
            for crawl in find_due_crawls(campaign_ids, campaign_ids if has_dashboard else ()):
                process_due_crawl(crawl, has_dashboard=has_dashboard)


@pytest.fixture
def scenario(dashboard, monkeypatch):
    return Scenario(dashboard, monkeypatch)


@pytest.mark.parametrize("action", ["pause_real_time", "wrap_up"])
def test_light_paused_for_a_week_keeps_its_remainder(scenario, dashboard, action):
    scenario.wait_minutes(25)
    dashboard.perform_action(action)
    scenario.wait_minutes(WEEK_MINUTES - 85, has_dashboard=False)
    assert "paused, 35:00" in dashboard.read_players_text("#gauges")
    dashboard.perform_action("resume_real_time")
    expected_deadline = str(START_TIME + (WEEK_MINUTES - 25) * 60)
    for page in (dashboard.find_element("#board"), dashboard.get_players_page()):
        assert page.select_one("[data-deadline]")["data-deadline"] == expected_deadline


def test_light_pauses_five_minutes_after_last_dashboard(scenario, dashboard):
    scenario.wait_minutes(10)
    version = scenario.campaigns.get().version
    scenario.wait_minutes(WEEK_MINUTES, has_dashboard=False)
    assert scenario.campaigns.get().version > version
    scenario.wait_minutes(3)
    assert "paused, 45:00" in dashboard.open_page().read_text("#timers")


def test_light_goes_out_without_a_move_and_is_logged_once(scenario, dashboard):
    scenario.wait_minutes(59)
    version, revision = scenario.campaigns.get().version, dashboard.context.crawl.revision
    assert scenario.light.is_running
    scenario.wait_minutes(1)
    assert scenario.campaigns.get().version == version + 1
    assert dashboard.context.crawl.revision == revision
    assert "Torch went out" in dashboard.open_page().read_text("#timers")
    assert dashboard.read_players_text("#gauges") == "Torch went out"
    assert dashboard.post_action("relight", scenario.subject).status_code == 422
    dashboard.perform_action("end").perform_action("undo")
    assert scenario.light.is_burnt_out
    dashboard.perform_action("end").perform_action("end")
    assert (dashboard.log_texts.count("Torch went out"), dashboard.state.timers) == (1, ())


def test_only_rests_take_game_time_and_undo_returns_only_that(scenario, dashboard):
    dashboard.perform_action("end")
    scenario.wait_minutes(5)
    dashboard.perform_action("pass_time", duration=2, pace="exploring")
    scenario.wait_minutes(7)
    assert scenario.light.remaining_seconds == 28 * 60
    dashboard.perform_action("undo").perform_action("undo")
    assert scenario.light.remaining_seconds == 48 * 60
    dashboard.perform_action("short_rest")
    assert dashboard.context.crawl.log_entries.get(text="Torch went out").stretch_number == 5


def test_light_can_be_put_out_corrected_and_relit(scenario, dashboard):
    scenario.wait_minutes(20)
    dashboard.perform_action("put_out", scenario.subject)
    scenario.wait_minutes(30)
    assert "put out, 40:00" in dashboard.read_players_text("#gauges")
    for text, expected_seconds in [("25", 1500), ("1 h", 3600), ("12:30", 750)]:
        dashboard.perform_action("timer", scenario.subject, remaining_duration=text)
        assert scenario.light.remaining_seconds == expected_seconds
    dashboard.perform_action("relight", scenario.subject)
    scenario.wait_minutes(10)
    assert scenario.light.remaining_seconds == 150


def test_vague_light_sends_players_no_deadline(scenario, dashboard):
    dashboard.change_sharing("vague")
    for minutes, expected in [(0, "burning bright"), (30, "burning low"), (20, "guttering")]:
        scenario.wait_minutes(minutes)
        assert dashboard.read_players_text("#gauges") == f"Torch {expected}"
        assert str(START_TIME)[:5] not in str(dashboard.get_players_page())


def test_torch_mode_overrides_game_system(scenario, dashboard):
    scenario.campaigns.update(torch_mode="stretches")
    timers = dashboard.perform_action("torch").state.timers
    assert [timer.is_real_time for timer in timers] == [True, False]


def test_move_without_real_time_light_updates_crawl_once(dashboard):
    dashboard.perform_action("torch")
    with CaptureQueriesContext(connection) as queries:
        dashboard.perform_action("end")
    assert sum('UPDATE "sessions_app_crawl"' in query["sql"] for query in queries) == 1
