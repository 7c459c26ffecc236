import pytest

from sessions_app.domain import checks, fights, rests, timers
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.pace import Pace
from sessions_app.selectors.log import get_past_entries
from tests.support.factories import CharacterFactory, CrawlFactory, TableFactory
from tests.support.moves import make_move, redo_move, undo_move

pytestmark = pytest.mark.django_db


def test_moves_are_logged_undone_and_redone():
    crawl = CrawlFactory(dungeon__table=TableFactory(rows=[(1, 6, "A ghoul")]))
    CharacterFactory(campaign=crawl.campaign)
    make_move(crawl, timers.add_light, "Torch")
    make_move(crawl, rests.pass_time, parse_duration("3"), Pace.EXPLORING)
    make_move(crawl, checks.enter_check_total, 6)
    make_move(crawl, fights.start_fight)
    entries = get_past_entries(make_move(crawl, fights.end_fight))
    assert [entry.text for entry in entries[:2]] == ["Fought for 1 round", "A ghoul"]
    assert undo_move(crawl).state.fight
    assert not redo_move(crawl).state.fight
