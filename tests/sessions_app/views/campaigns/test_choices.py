"""The dungeons and campaigns that forms offer, and the archiving of levels."""

from sessions_app.models import Crawl
from tests.support.dashboard import build_url, parse_html
from tests.support.factories import (
    AreaFactory,
    CampaignFactory,
    CrawlFactory,
    DungeonFactory,
    LevelFactory,
)


def get_dungeon_options(response):
    options = parse_html(response).select("select[name=dungeon] option")[1:]
    return {option.text: option.has_attr("selected") for option in options}


def post_quick_start(client, campaign, name):
    return client.post(build_url("quick_start"), {"name": name, "campaign": campaign.pk})


def test_crawl_form_selects_unplayed_then_latest_dungeon_and_omits_archived(gm_client, campaign):
    played, prepared = (DungeonFactory(campaign=campaign, name=name) for name in ("A", "B"))
    DungeonFactory(campaign=campaign, name="C", is_archived=True)
    CrawlFactory(dungeon=played)
    url = build_url("campaign", campaign.pk)
    assert get_dungeon_options(gm_client.get(url)) == {"A": False, "B": True}
    CrawlFactory(dungeon=prepared)
    CrawlFactory(dungeon=played)
    assert get_dungeon_options(gm_client.get(url)) == {"A": True, "B": False}


def test_quick_start_uses_only_unplayed_dungeon_then_asks(gm_client, campaign, dungeon):
    post_quick_start(gm_client, campaign, "First night")
    assert Crawl.objects.get().dungeon == dungeon
    response = post_quick_start(gm_client, campaign, "Second night")
    assert get_dungeon_options(response) == {dungeon.name: True}
    assert parse_html(response).select_one("details[open] [name=name]")["value"] == "Second night"
    assert (Crawl.objects.count(), campaign.dungeons.count()) == (1, 1)


def test_start_crawl_rejects_archived_dungeon(gm_client, campaign):
    dungeon = DungeonFactory(campaign=campaign, is_archived=True)
    assert "is archived" in post_quick_start(gm_client, campaign, dungeon.name).text
    url = build_url("add", "crawl", campaign.pk)
    assert gm_client.post(url, {"dungeon": dungeon.pk}).status_code == 422
    assert url not in gm_client.get(build_url("dungeon", dungeon.pk)).text
    assert not Crawl.objects.exists()


def test_home_distinguishes_campaigns_with_equal_names(gm, gm_client):
    for name in "Ash", "Ash", "Brine", "Cinder":
        CampaignFactory(owner=gm, name=name)
    CampaignFactory(name="Brine", owner__username="other").co_gms.add(gm)
    page = parse_html(gm_client.get("/"))
    expected = ["Ash (no. 1)", "Ash (no. 2)", f"Brine ({gm.username})", "Brine (other)", "Cinder"]
    assert [link.text for link in page.select("#campaigns h2 > a")] == expected
    assert [option.text for option in page.select("#start-in option")[1:]] == expected


def test_restore_level_restores_only_areas_archived_with_it(gm_client, dungeon):
    level = LevelFactory(dungeon=dungeon)
    before, during, untouched = AreaFactory.create_batch(3, dungeon=dungeon, level=level)
    for kind, instance, change in [
        ("area", before, "archive"),
        ("level", level, "archive"),
        ("level", level, "archive"),
        ("area", during, "restore"),
        ("area", during, "archive"),
        ("level", level, "restore"),
    ]:
        assert gm_client.post(build_url("change", kind, instance.pk), {"to": change}).url
    assert list(dungeon.areas.filter(is_archived=False)) == [untouched]
