"""A real-time light across two server processes and a restart."""

import re

from django.db.models import F

from sessions_app.models import Campaign, Crawl
from tests.support.clients import HttpClient
from tests.support.dashboard import build_url
from tests.support.moves import load_context


def advance_real_time(crawl, seconds):
    """Inject `seconds` into the stored real-time clock of `crawl`, which every process reads."""
    Crawl.objects.filter(pk=crawl.pk).update(
        real_time_offset=F("real_time_offset") - seconds, wake_time=F("wake_time") - seconds
    )


def wait_for_version(stream, version):
    """Read until `version` or a later one, since a stream sends only the latest."""
    matches = (re.search(r"data: (\d+)", stream.wait_for_text("data: ")) for _ in range(10))
    assert any(match and int(match[1]) >= version for match in matches)


def test_light_goes_out_on_every_stream_after_restart(gm, server, other_server):
    campaigns = Campaign.objects.filter(pk=gm.crawl.campaign_id)
    campaigns.update(torch_mode="real_time")
    assert gm.post_action("torch").status == 200
    context = load_context(gm.crawl)
    deadline = context.get_countdown(context.state.timers[0]).deadline
    server.restart()
    clients = [gm, gm.copy_for_server(other_server)]
    for client in clients:
        assert f'data-deadline="{deadline}"' in client.get(gm.dashboard_url).text
    advance_real_time(gm.crawl, 3_000)
    gm_stream_url = build_url("campaign_stream", gm.crawl.campaign_id)
    with (
        clients[0].open_stream(gm_stream_url) as first_stream,
        clients[1].open_stream(gm_stream_url) as second_stream,
        HttpClient(other_server).open_stream(f"{gm.players_url}stream/") as player_stream,
    ):
        version = campaigns.get().version
        for stream in (first_stream, second_stream):
            wait_for_version(stream, version)
        player_stream.wait_for_text("data-deadline")
        advance_real_time(gm.crawl, 600)
        player_stream.wait_for_text("went out")
        for stream in (first_stream, second_stream):
            wait_for_version(stream, campaigns.get().version)
    for client in clients:
        assert "Torch went out" in client.get(gm.dashboard_url).text
        client.end_stretch()
    assert gm.crawl.log_entries.filter(text="Torch went out").count() == 1
