import pytest

from tests.support.factories import CampaignFactory, DungeonFactory


@pytest.fixture
def campaign(gm):
    return CampaignFactory(owner=gm)


@pytest.fixture
def dungeon(campaign):
    return DungeonFactory(campaign=campaign)
