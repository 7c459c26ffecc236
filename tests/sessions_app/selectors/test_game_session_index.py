"""The numbering of game sessions, whose older ends are read on demand."""

import pytest

from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.log import LogKind
from sessions_app.domain.stretches import end_stretch
from sessions_app.selectors.game_sessions import RECENT_END_COUNT, LogKey, get_game_sessions
from tests.support.factories import CrawlFactory
from tests.support.moves import make_move


@pytest.mark.parametrize("end_count", [RECENT_END_COUNT, RECENT_END_COUNT + 2])
def test_index_numbers_recent_and_older_game_sessions(db, end_count, django_assert_num_queries):
    crawl = CrawlFactory(dungeon__dials_json={"mode": "ticking"})
    for _ in range(end_count):
        make_move(crawl, end_stretch)
        context = make_move(crawl, end_game_session, "2027-01-01")
    entries = crawl.log_entries.filter(kind=LogKind.GAME_SESSION).order_by("id")
    ends = [LogKey(0, 0), *map(LogKey.from_entry, entries), None]
    with django_assert_num_queries(1):
        assert get_game_sessions(context).last_played == (end_count, *ends[-3:-1])
    for number in range(1, end_count + 2):
        start, end = ends[number - 1 : number + 1]
        assert get_game_sessions(context).get_by_number(number) == (number, start, end)
        for key in (start._replace(entry_id=start.entry_id + 1), end or LogKey(99, 0)):
            assert get_game_sessions(context).get_number(key) == number
    assert get_game_sessions(context).get_by_number(end_count + 2) is None
