import pytest

from sessions_app.domain.checks import avoid_encounter, enter_check_total
from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.timers import add_light
from tests.support.factories import CharacterFactory, CrawlFactory, TableFactory
from tests.support.moves import make_move
from tests.support.records import end_quiet_stretches, move_party, write_note


@pytest.fixture
def crawl(gm):
    table = TableFactory(rows=[(1, 6, "A ghoul")])
    crawl = CrawlFactory(dungeon__campaign__owner=gm, dungeon__table=table)
    CharacterFactory(campaign=crawl.campaign, name="Issa")
    return crawl


@pytest.fixture
def played_crawl(crawl):
    """A crawl with game session 1 (stretches 1 to 3) ended and game session 2 (4 to 6) open."""
    move_party(crawl, "Porch")
    make_move(crawl, add_light, "Torch", "Issa")
    write_note(crawl, "The rope is cut", is_public=True)
    end_quiet_stretches(crawl, 3)
    make_move(crawl, enter_check_total, 6)
    make_move(crawl, avoid_encounter)
    make_move(crawl, end_game_session, "4 May 2027")
    end_quiet_stretches(crawl, 1)
    move_party(crawl, "Vestry")
    write_note(crawl, "Éowa is the traitor")
    end_quiet_stretches(crawl, 2)
    return crawl
