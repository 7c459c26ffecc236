"""A test client for the dashboard and the players' page."""

from functools import lru_cache

import msgspec
from bs4 import BeautifulSoup
from django.test import Client
from django.urls import reverse

from sessions_app.domain.dials import Dials
from sessions_app.models import Crawl
from sessions_app.selectors.log import get_active_entries, get_past_entries
from tests.support.moves import load_context

HTMX_HEADERS = {"HX-Request": "true"}


def parse_html(response):
    """Return the body of `response` as a BeautifulSoup document."""
    return BeautifulSoup(response.content, "html.parser")


# A test reads one response many times, and parsing it takes longer than the request.
_parse_latest_response = lru_cache(maxsize=1)(parse_html)


def get_text(element):
    """Return the text of `element` with its whitespace collapsed."""
    return " ".join(element.get_text(" ").split())


def build_url(name, *args):
    """Return the path of the URL pattern `name` with the positional `args`."""
    return reverse(name, args=args)


class DashboardClient:
    """A signed-in GM's browser tab on `crawl`. `response` is the latest response.

    Methods that send a request return the client, for chaining, unless stated otherwise.
    """

    def __init__(self, crawl, user=None):
        self.crawl = crawl
        self.client = Client()
        self.client.force_login(user or crawl.campaign.owner)

    @property
    def context(self):
        return load_context(self.crawl)

    @property
    def state(self):
        return self.context.state

    @property
    def log_texts(self):
        return [entry.full_text for entry in get_past_entries(self.context)]

    @property
    def error_text(self):
        errors = _parse_latest_response(self.response).select(".error, #refusal")
        return " ".join(map(get_text, errors)).strip()

    def get_entry_id(self, text):
        """Return the primary key of the active log entry with `text`."""
        return get_active_entries(self.context).get(text=text).pk

    def find_combatant(self, name):
        """Return the combatant of the current fight that is called `name`."""
        return next(item for item in self.state.combat.combatants if item.name == name)

    def get_action_url(self, action):
        """Return the URL of the action whose slug is `action`."""
        return build_url("act", self.crawl.pk, action)

    def post_action(self, action, target="", /, **fields):
        """Post `action` with `target`, `fields` and the current revision; return the response."""
        revision = Crawl.objects.values_list("revision", flat=True).get(pk=self.crawl.pk)
        data = {"revision": revision, "target": target, **fields}
        self.response = self.client.post(self.get_action_url(action), data, headers=HTMX_HEADERS)
        return self.response

    def perform_action(self, action, target="", /, **fields):
        """Post `action` with `target` and `fields`, and assert that it succeeds."""
        assert self.post_action(action, target, **fields).status_code == 200, self.error_text
        return self

    def open_dialog(self, action, target=""):
        """Request the dialog of `action` for `target`."""
        url = self.get_action_url(action)
        self.response = self.client.get(url, {"target": target}, headers=HTMX_HEADERS)
        return self

    def open_page(self):
        """Request the full dashboard page."""
        self.response = self.client.get(build_url("crawl", self.crawl.pk))
        return self

    def submit_form(self, url_name, kind, pk, /, **fields):
        """Post `fields` to the campaign page `url_name` for the object `pk` of type `kind`."""
        assert self.client.post(build_url(url_name, kind, pk), fields).status_code == 302
        return self

    def change_sharing(self, change):
        """Press the button of the share panel whose value is `change`."""
        url = build_url("share", self.crawl.campaign_id)
        self.response = self.client.post(url, {"change": change}, headers=HTMX_HEADERS)
        self.crawl.campaign.refresh_from_db()
        return self

    def force_encounter(self, check=6):
        """Roll an extra check and replace its total with `check`."""
        return self.perform_action("check").perform_action("type_dice", check=check)

    def set_dials(self, **changes):
        """Submit the dials dialog with the default `Dials`, overridden by `changes`."""
        values = msgspec.to_builtins(Dials()) | changes
        fields = {name: value for name, value in values.items() if value is not False}
        return self.perform_action("dials", **fields)

    def find_element(self, selector):
        """Return the first element of the latest response that matches `selector`, or None."""
        return _parse_latest_response(self.response).select_one(selector)

    def read_text(self, selector):
        """Return the text of the first element of the latest response that matches `selector`."""
        return get_text(self.find_element(selector))

    def get_players_page(self, **query):
        """Request the players' page anonymously with `query`; return the parsed document."""
        url = build_url("players", self.crawl.campaign.player_token)
        return parse_html(Client().get(url, query))

    def read_players_text(self, selector="#timeline"):
        """Return the text of all elements of the players' page that match `selector`."""
        return " ".join(map(get_text, self.get_players_page().select(selector)))
