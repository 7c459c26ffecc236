"""Shortcuts for the tests of the log, recap and print pages."""

from sessions_app.domain.checks import enter_check_total
from sessions_app.domain.stretches import end_stretch
from sessions_app.services.locking import lock_crawl
from sessions_app.services.log_edits import add_note
from sessions_app.services.party_edits import set_area
from tests.support.moves import make_move


def write_note(crawl, text, is_public=False):
    """Add a note `text` to the current stretch of `crawl`."""
    with lock_crawl(crawl) as context:
        add_note(context, text, stretch_number=context.state.current_stretch, is_public=is_public)


def move_party(crawl, area_name):
    """Assign every character of `crawl` to the area `area_name`."""
    with lock_crawl(crawl) as context:
        set_area(context, context.party, area_name=area_name)


def end_quiet_stretches(crawl, stretch_count):
    """End `stretch_count` stretches of `crawl`, and make each check miss."""
    for _ in range(stretch_count):
        if make_move(crawl, end_stretch).state.check:
            make_move(crawl, enter_check_total, 1)


def build_player_recap_url(crawl):
    """Return the URL of the players' recap of `crawl`."""
    return f"/p/{crawl.campaign.player_token}/{crawl.number}/recap/"
