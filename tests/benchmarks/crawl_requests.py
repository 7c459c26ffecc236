"""Timings of every move and page of a crawl, over HTTP."""

import re
import time

import msgspec
from django.urls import reverse

from crawl_site.data_directory import BACKUP_LOCK_FILENAME, hold_file_lock
from crawl_site.server.maintenance import POLL_INTERVAL_SECONDS
from sessions_app.domain.dials import Dials
from sessions_app.models import Campaign
from tests.benchmarks.timing import TimedClient
from tests.support.moves import load_context
from tests.support.patches import HeldParts

# A form omits its unchecked checkboxes.
_DEFAULT_DIALS = {
    name: value for name, value in msgspec.to_builtins(Dials()).items() if value is not False
}
# A long rest still rolls 16 checks, but each hits with probability 1/1000.
_RARE_ENCOUNTER_DIALS = _DEFAULT_DIALS | {
    "preset": "custom",
    "custom_interval": 3,
    "custom_die": "d1000",
    "custom_hits": "1",
}


class CrawlBenchmark:
    """Sends requests for `crawl` and records their durations in `timings` under `case`."""

    def __init__(self, server, crawl, timings, case):
        self.server, self.crawl, self.timings, self.case = server, crawl, timings, case
        self.gm_client = TimedClient.create_for_user(server, crawl.campaign.owner)
        self.held_parts = HeldParts()
        self.player_client = TimedClient(server.port)
        self.dashboard_html = self.gm_client.send_request(reverse("crawl", args=[crawl.pk]))

    def _extract_value(self, pattern):
        return re.search(pattern, self.dashboard_html)[1]

    def time_action(self, action, target="", label="", **fields):
        """Time a POST of `action` with `target` and `fields`, recorded as `label` or `action`."""
        revision = self._extract_value(r'name="revision" value="(\d+)')
        form = {"revision": revision, "target": target, **fields}
        url = reverse("act", args=[self.crawl.pk, action])
        patch = self.gm_client.send_request(
            url, form, is_htmx=True, headers=self.held_parts.headers
        )
        self.dashboard_html = self.held_parts.apply_patch(patch)
        self.timings.add_sample(f"Move: {label or action}", self.case, self.gm_client.elapsed_ms)
        self.timings.move_response_sizes.append(len(patch.encode()))

    def time_page(self, label, url, *, is_player=False, is_htmx=False):
        """Time a GET of `url`, recorded as `label`."""
        client = self.player_client if is_player else self.gm_client
        client.send_request(url, is_htmx=is_htmx)
        self.timings.add_sample(f"Page: {label}", self.case, client.elapsed_ms)

    def end_stretch(self):
        """Time the end of a stretch, and dismiss any encounter that it rolls."""
        self.time_action("end")
        self.unblock_clock()

    def unblock_clock(self):
        """Dismiss any encounter, and resume any rest."""
        while (state := load_context(self.crawl).state).is_clock_blocked or state.rest:
            self.time_action("no_fight" if 'id="encounter"' in self.dashboard_html else "resume")

    def time_log_pages(self):
        """Time the log, a search with many matches, and one with none."""
        url = reverse("log", args=[self.crawl.pk])
        self.time_page("log", url)
        self.time_page("log, searched", f"{url}?q=draught")
        self.time_page("log, searched in vain", f"{url}?q=beholder")

    def time_history_pages(self):
        """Time each page that reads the crawl's log or ledger, and the campaign's whole ledger."""
        crawl, campaign = self.crawl, self.crawl.campaign
        self.time_log_pages()
        for name in ("ledger", "recap", "print"):
            self.time_page(name, reverse(name, args=[crawl.pk]))
        ledger_url = reverse("ledger", args=[crawl.pk])
        self.time_page("ledger, a game session as CSV", f"{ledger_url}?format=csv")
        self.time_page("recap as Markdown", reverse("recap", args=[crawl.pk]) + "?format=md")
        recap_url = reverse("players_recap", args=[campaign.player_token, crawl.number])
        self.time_page("players_recap", recap_url, is_player=True)
        self.time_page("publish dialog", reverse("act", args=[crawl.pk, "publish"]), is_htmx=True)
        area_id = load_context(crawl).party[0].area_id
        self.time_page(
            "area history", reverse("area_history", args=[crawl.pk]) + f"?area={area_id}"
        )
        # Its response grows with the campaign, so it is not compared as a page.
        self.gm_client.send_request(reverse("ledger_csv", args=[campaign.pk]))
        self.timings.add_sample(
            "Whole history: ledger as CSV", self.case, self.gm_client.elapsed_ms
        )

    def time_pages(self):
        """Time one request for each page and dialog of the crawl."""
        crawl, campaign = self.crawl, self.crawl.campaign
        for name in ("crawl", "paste_table"):
            self.time_page(name, reverse(name, args=[crawl.pk]))
        self.time_history_pages()
        for name in ("players", "players_crawls"):
            self.time_page(name, reverse(name, args=[campaign.player_token]), is_player=True)
        for name in ("campaign", "party_sheet", "share"):
            self.time_page(name, reverse(name, args=[campaign.pk]))
        self.time_page("dungeon", reverse("dungeon", args=[crawl.dungeon_id]))
        self.gm_client.send_request(
            reverse("dungeon_timeline", args=[crawl.dungeon_id]) + "?preview",
            {"timeline": "30 min: the bell rings\n" * 200},
        )
        self.timings.add_sample("Page: timeline preview", self.case, self.gm_client.elapsed_ms)
        for name in ("home", "account", "blank_sheet", "tables:list", "tables:import"):
            self.time_page(name, reverse(name))
        for action in ("pass_time", "effect", "add_event", "dials", "note"):
            self.time_page(
                f"{action} dialog", reverse("act", args=[crawl.pk, action]), is_htmx=True
            )

    def time_moves(self):
        """Time each kind of move at least once, except Wrap up."""
        for _ in range(6):
            self.end_stretch()
        for action in ("undo", "redo", "torch"):
            self.time_action(action)
        self.time_action("dial", "Deadly")
        self.time_action("party", **{"area-all": "Room 1", "activity-all": "Listen"})
        self.time_action("roll_all")
        self.time_action("note", text="4d6kh3 and d20+5", label="note with dice")
        self.time_action("note", text="A cut rope")
        self.time_action("show", self._extract_value(r'id="entry-(\d+)"'))
        self.time_action("note", text="120 gp, silver ladle (25 gp)", label="typed loot")
        context = load_context(self.crawl)
        self.time_action("take_loot", f"{context.party[0].area_id}:{context.next_revision}:40 gp")
        self.time_action("effect", name="Invisibility")
        timer_subject = self._extract_value(r'id="(timer:\d+)"')
        self.time_action("timer", timer_subject, remaining_duration="2")
        self.time_action("put_out", timer_subject)
        self.time_action("end_timer", timer_subject)
        self.time_action("add_event", text="The tide", delay="1h")
        event_subject = self._extract_value(r'id="(event:\d+)"')
        self.time_action("event", event_subject, delay="2h")
        self.time_action("cancel_event", event_subject)
        self._time_encounter_moves()
        self.time_action("dials", **_RARE_ENCOUNTER_DIALS)
        self.time_action("long_rest")
        self.unblock_clock()
        self.time_action("dials", **_DEFAULT_DIALS)
        self._time_alert_and_real_time_moves()

    def time_wrap_up(self):
        """Time Wrap up, and wait for the backup that it starts, which would slow other requests."""
        self.time_action("wrap_up")
        time.sleep(POLL_INTERVAL_SECONDS + 0.2)
        with hold_file_lock(self.server.data_directory / BACKUP_LOCK_FILENAME):
            pass
        # An idle server answers its first request slowly.
        self.gm_client.send_request(reverse("crawl", args=[self.crawl.pk]))

    def _time_alert_and_real_time_moves(self):
        self.time_action("dials", **_RARE_ENCOUNTER_DIALS, has_alert="on")
        self.time_action("raise_alert")
        campaigns = Campaign.objects.filter(pk=self.crawl.campaign_id)
        campaigns.update(torch_mode="real_time")
        self.time_action("torch", label="real-time torch")
        campaigns.update(torch_mode="")
        self.time_action("end", label="end, with alert and a real-time torch")
        self.unblock_clock()
        for action in ("pause_real_time", "resume_real_time", "rest_stretch"):
            self.time_action(action)
        self.unblock_clock()
        self.time_action("pass_time", duration="1 day", pace="safe", label="a day in town")
        self.time_action("dials", **_DEFAULT_DIALS)
        secret_keys = re.findall(r'name="secret" value="([^"]+)"', self.dashboard_html)
        self.time_action("publish", secret=secret_keys, all="on")

    def _time_encounter_moves(self):
        self.time_action("check")
        self.time_action("type_dice", check=6)
        self.time_action("reroll")
        self.time_page("pick dialog", reverse("act", args=[self.crawl.pk, "pick"]), is_htmx=True)
        self.time_action(
            "pick", row=re.search(r'name="row" value="([\d.]+)"', self.gm_client.text)[1]
        )
        for action in ("fight", "next_turn"):
            self.time_action(action)
        self.time_action("reinforce", text="2d4 rats")
        self.time_action("end_fight")
