"""A campaign's game system, and the creatures that it gives to play."""

import pytest
from django.urls import reverse

from encounters_app.domain import bestiary
from encounters_app.domain.game_systems import HitPointMode, InitiativeMode
from encounters_app.models import EncounterTable, TableRow
from encounters_app.selectors.bestiary import load_bestiary
from encounters_app.services.matches import store_mentions
from sessions_app.domain.dials import Dials
from sessions_app.models import Campaign
from sessions_app.services.campaigns import create_dungeon, set_starting_dials
from sessions_app.services.samples import create_sample_campaign
from tests.support.dashboard import DashboardClient
from tests.support.factories import (
    CampaignFactory,
    CrawlFactory,
    DungeonFactory,
    TableFactory,
    UserFactory,
)

pytestmark = pytest.mark.django_db


def save_system(client, campaign, key, **overrides):
    client.force_login(campaign.owner)
    client.post(reverse("game_system", args=[campaign.pk]), {"game_system": key, **overrides})
    campaign.refresh_from_db()


def test_override_changes_one_default(client):
    campaign = CampaignFactory()
    save_system(client, campaign, "old_school", hit_point_mode="average")
    system = campaign.system
    assert (system.initiative, system.hit_points) == (InitiativeMode.BY_SIDE, HitPointMode.AVERAGE)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("fifth_2014", "d6 every 3 stretches, hits on 5–6"),
        ("old_school", "d6 every 2 stretches, hits on 1"),
        ("shadowdark", "d6 every 3 stretches, hits on 1"),
    ],
)
def test_new_dungeon_follows_system(key, expected):
    dungeon = create_dungeon(CampaignFactory(game_system=key), "Pit")
    assert str(dungeon.starting_dials.check_rule) == expected


@pytest.mark.parametrize(("is_chosen", "expected"), [(False, "old_school"), (True, "fifth_2024")])
def test_old_school_dungeon_sets_only_unchosen_system(is_chosen, expected):
    dungeon = DungeonFactory(campaign__is_system_chosen=is_chosen)
    set_starting_dials(dungeon, Dials(preset="old_school"))
    assert Campaign.objects.get().game_system == expected


def test_move_uses_stored_mentions_once_system_is_chosen(client, monkeypatch):
    table = TableFactory(rows=[(1, 6, "2-8 goblins")])
    store_mentions(owner_ids={None})
    monkeypatch.delattr(bestiary, "find_mentions")
    crawl = CrawlFactory(dungeon__table=table, dungeon__campaign__game_system="other")
    dashboard = DashboardClient(crawl)
    result = dashboard.force_encounter().state.encounter.result
    assert (result.text, result.groups) == ("2-8 goblins", ())
    save_system(client, crawl.campaign, "fifth_2024")
    result = dashboard.perform_action("type_dice", table=1).state.encounter.result
    [group] = result.groups
    assert (result.text, group.creature_name) == (f"{group.count} goblins", "Goblin")


def test_every_sample_encounter_has_full_stat_blocks():
    campaign = create_sample_campaign(user := UserFactory()).campaign
    creatures = load_bestiary(user.pk, campaign.system.bestiary)
    rows = TableRow.objects.filter(table__in=EncounterTable.objects.filter(owner=user))
    texts = filter(
        None, (row.sequel if "paranormal" in row.table.name else row.text for row in rows)
    )
    for text in texts:
        matches = creatures.match_text(text)
        assert matches, text
        for match in matches:
            creature = creatures.find_creature(match.creature_name)
            assert creature.hit_points, text
            assert any(feature.is_rollable for feature in creature.features), text
    assert [item.name for item in user.creatures.all() if item.stat_block.unparsed_text] == []
