"""A GM who plays the sample campaign on a real server."""

import copy
import re

from sessions_app.models import Campaign
from sessions_app.services.samples import create_sample_campaign
from tests.support.clients import HttpClient
from tests.support.factories import CrawlFactory, UserFactory
from tests.support.moves import load_context


def read_history(crawl):
    """Return the moves, stretches and log entries of `crawl`, without their primary keys."""
    stretches = crawl.stretches.order_by("number")
    entries = crawl.log_entries.exclude(move_number=0).order_by("id")
    return [
        list(crawl.moves.order_by("number").values_list("number", "state_json", "label")),
        list(stretches.values_list("move_number", "number", "check_face")),
        list(entries.values_list("move_number", "text", "rolls_json")),
    ]


class GmClient(HttpClient):
    """A signed-in GM with a new crawl in the sample campaign."""

    def __init__(self, server):
        user = UserFactory()
        super().__init__(server, user)
        self.dungeon = create_sample_campaign(user).dungeon
        self.players_url = f"/p/{self.dungeon.campaign.player_token}/"
        self.start_crawl()

    def start_crawl(self):
        """Switch to a new crawl. Every crawl has the same seed."""
        self.crawl = CrawlFactory(dungeon=self.dungeon)
        self.dashboard_url = f"/crawls/{self.crawl.pk}/"

    def start_fight(self):
        """Fight two creatures that have no stat block, and so no limit on damage."""
        Campaign.objects.filter(pk=self.dungeon.campaign_id).update(game_system="fifth_2024")
        self.resolve_encounter()
        assert self.post_action("end_with_fight", revision=self.get_revision()).status == 200
        response = self.post_action("reinforce", text="2 qoxes", revision=self.get_revision())
        assert response.status == 200
        self.foe_key = self.load_combat().foes[-1].key

    def load_combat(self):
        return load_context(self.crawl).state.combat

    def load_foe_damage(self):
        return self.load_combat().get_combatants([self.foe_key])[0].damage

    def copy_for_server(self, server):
        client = copy.copy(self)
        client.server = server
        return client

    def post_action(self, action, **fields):
        return self.post(f"{self.dashboard_url}do/{action}/", **fields)

    def get_revision(self):
        return re.search(r'name="revision" value="(\d+)"', self.get(self.dashboard_url).text)[1]

    def make_move(self, revision=None):
        """Make exactly one move: end the stretch, or resolve the encounter that blocks it."""
        revision = self.get_revision() if revision is None else revision
        status = self.post_action("end", revision=revision).status
        if status == 422:
            status = self.post_action("no_fight", revision=revision).status
        assert status == 200

    def end_stretch(self):
        self.resolve_encounter()
        assert self.post_action("end", revision=self.get_revision()).status == 200

    def resolve_encounter(self):
        assert self.post_action("no_fight", revision=self.get_revision()).status in (200, 422)
