import pytest

from sessions_app.domain.checks import enter_check_total
from sessions_app.domain.stretches import end_stretch
from sessions_app.models import Campaign, Crawl, Dungeon
from sessions_app.selectors.log import get_past_entries
from sessions_app.services.samples import create_sample_campaign
from sessions_app.views.campaigns.resources import RESOURCES
from tests.support import factories
from tests.support.dashboard import build_url
from tests.support.factories import (
    AreaFactory,
    CharacterFactory,
    CrawlFactory,
    TableFactory,
    UserFactory,
)
from tests.support.moves import load_context, make_move


@pytest.fixture
def instances(campaign, dungeon):
    level = factories.LevelFactory(dungeon=dungeon)
    return {
        "campaign": campaign,
        "dungeon": dungeon,
        "crawl": CrawlFactory(dungeon=dungeon),
        "character": CharacterFactory(campaign=campaign),
        "activity": campaign.activities.create(name="Pray"),
        "level": level,
        "area": AreaFactory(dungeon=dungeon, level=level),
        "event": factories.PlannedEventFactory(dungeon=dungeon),
    }


EDIT_DATA = {"name": "<i>New</i>", "text": "<i>New</i>", "delay": "2", "start_minute": "9 pm"}


@pytest.mark.parametrize("kind", RESOURCES)
def test_edit_and_delete_succeed_for_each_kind(gm_client, instances, kind):
    instance = instances[kind]
    assert str(instance) in gm_client.get(build_url("edit", kind, instance.pk)).text
    data = EDIT_DATA | ({"level": 4} if kind == "character" else {})
    page = gm_client.post(build_url("edit", kind, instance.pk), data, follow=True).text
    assert "&lt;i&gt;New" in page
    assert "<i>New" not in page
    outcome = "in the trash" if kind in ("campaign", "dungeon", "crawl") else "gone for good"
    assert outcome in gm_client.get(build_url("delete", kind, instance.pk)).text
    assert "Deleted" in gm_client.post(build_url("delete", kind, instance.pk), follow=True).text
    assert not type(instance).objects.filter(pk=instance.pk).exists()


@pytest.mark.parametrize("kind", ["campaign", "dungeon", "character", "activity", "level", "area"])
def test_change_archives_and_restores_each_archivable_kind(gm_client, instances, kind):
    instance = instances[kind]
    for change in "archive", "restore":
        page = gm_client.post(
            build_url("change", kind, instance.pk), {"to": change}, follow=True
        ).text
        instance.refresh_from_db()
        assert instance.is_archived == ("Archived" in page) == (change == "archive")
        assert instance.name in page


@pytest.mark.parametrize("kind", RESOURCES)
def test_views_reject_other_users_and_allow_co_gm_except_for_campaign(client, instances, kind):
    instance, campaign, other_user = instances[kind], instances["campaign"], UserFactory()
    parent = instances[RESOURCES[kind].parent_model._meta.model_name]
    client.force_login(other_user)
    for name in "edit", "change", "delete":
        assert client.post(build_url(name, kind, instance.pk), EDIT_DATA).status_code == 404
    assert client.post(build_url("add", kind, parent.pk), EDIT_DATA).status_code == 404
    campaign.co_gms.add(other_user)
    expected = 404 if kind == "campaign" else 302
    assert client.post(build_url("delete", kind, instance.pk)).status_code == expected


def test_views_reject_unknown_kind_id_and_change(gm_client, campaign):
    assert gm_client.get(build_url("edit", "move", 1)).status_code == 404
    assert gm_client.get(build_url("edit", "area", 10**30)).status_code == 404
    assert (
        gm_client.post(build_url("change", "campaign", campaign.pk), {"to": "x"}).status_code == 422
    )


def test_edit_campaign_increments_version_and_keeps_current_crawl(gm_client, instances):
    before = Campaign.objects.get()
    gm_client.post(build_url("edit", "campaign", before.pk), EDIT_DATA)
    after = Campaign.objects.get()
    assert (after.version > before.version, after.current_crawl) == (True, instances["crawl"])


def test_change_character_updates_marching_order_and_presence(gm_client, dungeon):
    crawl = CrawlFactory(dungeon=dungeon)
    a, b, c = (CharacterFactory(campaign=dungeon.campaign, name=name) for name in "ABC")
    for character, change in (
        (c, "forward"),
        (a, "forward"),
        (a, "back"),
        (b, "back"),
        (b, "absent"),
    ):
        gm_client.post(build_url("change", "character", character.pk), {"to": change})
    assert [member.name for member in load_context(crawl).party] == ["C", "A"]


def test_level_cascades_archiving_but_not_deletion_to_areas(gm_client, instances):
    area, level = instances["area"], instances["level"]
    gm_client.post(build_url("change", "level", level.pk), {"to": "archive"})
    area.refresh_from_db()
    assert area.is_archived
    page = gm_client.post(build_url("delete", "level", level.pk), follow=True)
    assert area.name in page.text


def test_edit_area_rejects_duplicate_name(gm_client, dungeon):
    AreaFactory(dungeon=dungeon, name="Église")
    area = AreaFactory(dungeon=dungeon)
    page = gm_client.post(build_url("edit", "area", area.pk), {"name": " éGLISE", "notes": "Kept"})
    assert page.status_code == 422
    assert "There is already a “Église”" in page.text
    assert "Kept" in page.text


def test_edit_area_accepts_only_readable_tables_and_own_levels(client, gm, dungeon):
    co_gm, area = UserFactory(), AreaFactory(dungeon=dungeon)
    dungeon.campaign.co_gms.add(co_gm)
    client.force_login(co_gm)
    for field, choice, status in [
        ("table", TableFactory(owner=gm), 302),
        ("table", TableFactory(), 302),
        ("table", TableFactory(owner=co_gm), 422),
        ("level", factories.LevelFactory(name="Elsewhere"), 422),
    ]:
        page = client.post(build_url("edit", "area", area.pk), {"name": "Hall", field: choice.pk})
        assert page.status_code == status
        assert choice.name not in page.text


def test_edit_and_delete_preserve_log_and_moves(gm_client, gm):
    crawl = create_sample_campaign(gm)
    factories.PlannedEventFactory(dungeon=crawl.dungeon, delay="1")
    for _ in range(3):
        make_move(crawl, end_stretch)
    make_move(crawl, enter_check_total, 6)

    def get_history():
        moves = crawl.moves.order_by("number").values()
        return list(get_past_entries(load_context(crawl)).values()), list(moves)

    before = get_history()
    for kind in "character", "area", "level", "event", "activity":
        for instance in RESOURCES[kind].model.objects.all():
            assert gm_client.post(build_url("delete", kind, instance.pk)).status_code == 302
    gm_client.post(build_url("edit", "dungeon", crawl.dungeon_id), {"name": "Renamed"})
    gm_client.post(build_url("edit", "crawl", crawl.pk), EDIT_DATA)
    assert get_history() == before
    assert Crawl.objects.filter(pk=crawl.pk, name=EDIT_DATA["name"], start_minute=9 * 60).exists()


@pytest.mark.parametrize("kind", ["campaign", "dungeon", "crawl"])
def test_delete_page_lists_cascaded_crawls(gm_client, instances, kind):
    make_move(instances["crawl"], end_stretch)
    page = gm_client.get(build_url("delete", kind, instances[kind].pk))
    assert "“The Undercroft”: 1 stretch and 1 line" in page.text
    gm_client.post(build_url("delete", kind, instances[kind].pk))
    assert not Crawl.objects.exists()
    assert Dungeon.objects.exists() == (kind == "crawl")
