"""Plays public steps with random secrets between them, and records what players are sent."""

from itertools import accumulate, groupby
from random import Random

from django.test import Client

from crawl_site.server.frames import Frame, build_frame
from sessions_app import streams
from sessions_app.domain.alert import can_raise_alert
from sessions_app.selectors.log import get_past_entries
from sessions_app.services.real_time import find_due_crawls, process_due_crawl
from tests.support.dashboard import DashboardClient, build_url
from tests.support.factories import (
    CharacterFactory,
    CrawlFactory,
    PlannedEventFactory,
    TableFactory,
)
from tests.support.redaction import redact_token

# Each step is a sequence of actions with their form fields.
PUBLIC_STEPS = {
    "stretch": [("end", {})],
    "short rest": [("short_rest", {})],
    "longer rest": [("pass_time", {"duration": 14, "pace": "resting"})],
    "town": [("pass_time", {"duration": 4, "pace": "safe"})],
    "torch": [("torch", {})],
    "spell": [("effect", {"name": "Invisibility", "bearer": "Issa"})],
    "countdown": [("add_event", {"text": "The tide", "delay": 5, "is_public": "on"})],
    "activity": [("party", {"activity-all": "Search"})],
    "single activity": [("party", {"activity-all": "Loot"})],
    "note": [("note", {"text": "A cut rope", "is_public": "on"})],
    "fight": [("end_with_fight", {}), ("next_round", {}), ("end_fight", {})],
    "coins": [("note", {"text": "12 gp"})],
    "game session": [("end", {}), ("wrap_up", {})],
}
SHARING_CHANGES = ["vague", "exact", "hide_clock", "show_clock"]
# Steps whose lines begin public and are then hidden or reworded. Their texts differ between crawls.
CONCEALING_STEPS = ["hide_effect", "reword_effect", "hide_line_and_repeat", "find_valued_loot"]
REAL_TIME_STEPS = ["torch", "stretch", "wait", "note", "torch", "vague", "wait", "game session"]


class CrawlDriver:
    """Performs the given public steps, and between them secret actions chosen by `seed`."""

    def __init__(self, seed, torch_mode):
        self.wall_time = 1_800_000_000
        self.rng = rng = Random(seed)
        crawl = CrawlFactory(
            seed=str(seed),
            dungeon__campaign__torch_mode=torch_mode,
            # The order of turns is public. test_combat.py covers fights that have one.
            dungeon__campaign__initiative_mode="none",
            # Secret lights and areas must not change who is in the dark for players.
            dungeon__lighting="dark",
            dungeon__table=TableFactory(rows=[(1, 6, f"2d6 foes of {seed}")]),
            dungeon__paranormal_table=TableFactory(rows=[(1, 6, f"Omen of {seed}")]),
            dungeon__dials_json={
                "mode": rng.choice(["wandering", "haunted", "ticking"]),
                "has_alert": seed % 2 == 0,
            },
            dungeon__night_table=TableFactory(rows=[(1, 6, f"Secret bats of {seed}")]),
            dungeon__campaign__dusk_minute=rng.randrange(9 * 60, 12 * 60),
        )
        CharacterFactory(
            campaign=crawl.campaign,
            name="Issa",
            level=rng.randint(1, 20),
            has_darkvision=True,
            passive_perception=rng.randint(5, 25),
            modifiers=f"Secret +{seed % 10}",
        )
        crawl.campaign.activities.create(name="Search", roll="d20 + Secret")
        crawl.campaign.activities.create(name="Loot", roll="1 in 6", is_carried_over=False)
        PlannedEventFactory(
            dungeon=crawl.dungeon, text=f"Plot {seed}", delay="1d12", interval="2d8"
        )
        self.dashboard = DashboardClient(crawl)
        self.player_token = crawl.campaign.player_token
        response = Client().get(build_url("players_stream", self.player_token))
        self.topic = response[streams.TOPIC_HEADER]
        self.renderings = []
        self.hidden_text = f"Secret {seed}"

    def perform_action(self, action, target="", **fields):
        self.dashboard.perform_action(action, target, **fields)
        self.renderings.append(self.redact_token(streams.render_topic(self.topic)))

    def redact_token(self, text):
        return redact_token(text, self.player_token)

    def perform_secret_action(self):
        rng, context, text = self.rng, self.dashboard.context, f"Secret {self.rng.random()}"
        perform = self.perform_action
        options = [
            lambda: perform("dial", rng.choice(["Constant", "Hourly", "Inevitable", "Trivial"])),
            lambda: perform("note", text=text),
            lambda: perform("party", **{f"result-{context.party[0].id}": text}),
            lambda: perform("party", **{"area-all": text}),
            lambda: perform("effect", name=text, duration="1d8", is_secret="on", is_light="on"),
            lambda: perform("add_event", text=text, delay="1d6"),
            lambda: perform("roll", "3d6"),
            lambda: perform("roll_all"),
            lambda: perform("note", text="Secret 2d6"),
            lambda: perform("note", text="2d6x10 xp"),
            lambda: perform("note", text="d100 gp, Secret cup (d100 sp)", is_secret="on"),
            lambda: perform("reroll" if context.state.has_open_encounter else "check"),
        ]
        if context.state.fight:
            options.append(lambda: perform("reinforce", text=text))
        if can_raise_alert(context.state):
            options.append(lambda: perform("raise_alert"))
        rng.choice(options)()

    def resolve_interruptions(self):
        """Avoid every encounter and resume every rest, with random secret actions between."""
        while True:
            if self.rng.random() < 0.4:
                self.perform_secret_action()
            state = self.dashboard.state
            if not (state.has_open_encounter or state.rest):
                return
            self.perform_action("no_fight" if state.has_open_encounter else "resume")

    def run_step(self, step, history_actions):
        """Perform `step`, then each of `history_actions` once for every move that it made."""
        if step in SHARING_CHANGES:
            self.dashboard.change_sharing(step)
            self.perform_action("note", text="Changed the panel")
            return
        if step == "wait":
            self.wait_with_secret_actions()
            return
        if step in CONCEALING_STEPS:
            getattr(self, step)()
            return
        initial_move_number = self.dashboard.context.move_number
        for action, fields in PUBLIC_STEPS[step]:
            self.perform_action(action, **fields)
            self.resolve_interruptions()
        move_count = self.dashboard.context.move_number - initial_move_number
        for action in history_actions:
            for _ in range(move_count):
                self.perform_action(action)

    def wait_with_secret_actions(self):
        """Let 64 minutes of wall time pass, with secret actions at random times."""
        for _ in range(16):
            delay = self.rng.randrange(240)
            for seconds in (delay, 240 - delay):
                self.wall_time += seconds
                for crawl in find_due_crawls(*2 * [{self.dashboard.crawl.campaign_id}]):
                    process_due_crawl(crawl, has_dashboard=True)
                self.renderings.append(self.redact_token(streams.render_topic(self.topic)))
            if self.rng.random() < 0.2:
                self.perform_action("roll", "3d6")

    def start_concealed_effect(self, action, **fields):
        """Start an effect and apply `action` to its line, without rendering in between."""
        name = f"{self.hidden_text}.{self.dashboard.context.next_revision}"
        self.dashboard.perform_action("effect", name=name, duration=1)
        self.perform_action(action, self.dashboard.get_entry_id(f"{name} began"), **fields)
        self.run_step("stretch", ())

    def find_valued_loot(self):
        """Record loot whose value, purpose and area are secret, then publish and hide it."""
        dashboard = self.dashboard
        self.perform_action("party", **{"area-all": self.hidden_text})
        area_id = dashboard.context.party[0].area_id
        self.perform_action("take_loot", f"{area_id}:0:censer ({self.rng.randint(1, 99)} gp)")
        purpose = "Secret " + "x" * self.rng.randint(1, 9)
        self.perform_action("note", text=f"ladle (3d100 gp), 3d100 xp, spent 2 gp on {purpose}")
        self.run_step("stretch", ())
        fields = dashboard.open_dialog("publish").find_element("#dialog-form")("input")
        keys = [field["value"] for field in fields if field["name"] == "secret"]
        dashboard.perform_action("publish", secret=keys, all="on")
        self.perform_action("publish", public=keys)

    def hide_effect(self):
        self.start_concealed_effect("hide")

    def reword_effect(self):
        self.start_concealed_effect("entry", public_text="A chill", is_public="on")

    def hide_line_and_repeat(self):
        """Hide a fight's line, undo and repeat its moves, and restore the replaced course."""
        dashboard = self.dashboard
        initial_move_number = dashboard.context.move_number
        # The number of rounds is the secret, so nothing is rendered while the fight is on.
        actions = ["fight", *["next_round"] * self.rng.randint(0, 5), "end_fight"]
        for action in actions:
            dashboard.perform_action(action)
        self.perform_action("hide", get_past_entries(dashboard.context).first().pk)
        while dashboard.context.move_number > initial_move_number:
            dashboard.perform_action("undo")
        for action in actions[:-1]:
            dashboard.perform_action(action)
        self.perform_action("end_fight")
        self.perform_action("restore_course")

    def get_stream_messages(self):
        """Return the frames of `renderings`, with their patches. A stream sends no duplicate."""
        frames = accumulate(
            self.renderings, lambda frame, text: build_frame(text, frame), initial=Frame()
        )
        return [frame for frame, _ in groupby(frames)]

    def fetch_player_responses(self):
        recap_url = build_url("players_recap", self.player_token, 1)
        for url in (
            build_url("players", self.player_token) + "?lines=400",
            build_url("players", self.player_token) + "?lines=1200",
            build_url("players", self.player_token, 1),
            build_url("players_crawls", self.player_token),
            *(recap_url + query for query in ("", "?session=all", "?session=all&format=md")),
        ):
            response = Client().get(url)
            headers = {name: value for name, value in response.items() if name != "Expires"}
            yield response.status_code, headers, self.redact_token(response.getvalue().decode())
