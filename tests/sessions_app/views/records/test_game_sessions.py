"""The dashboard, the log, print and both recaps number game sessions identically."""

import pytest

from sessions_app.domain.durations import parse_duration
from sessions_app.domain.lifecycle import end_game_session
from sessions_app.domain.pace import Pace
from sessions_app.domain.rests import pass_time
from sessions_app.selectors.game_sessions import get_game_sessions
from tests.support.dashboard import DashboardClient, build_url, parse_html
from tests.support.factories import PlannedEventFactory
from tests.support.moves import load_context, make_move, undo_move
from tests.support.records import build_player_recap_url, end_quiet_stretches, write_note


@pytest.fixture(params=[[], [1], [2], [1, 2]], ids=lambda numbers: f"hidden={numbers}")
def three_session_crawl(request, gm_client, crawl):
    """Game session N has stretch N and a public "Note N". The ends in `param` are hidden."""
    for number in 1, 2, 3:
        write_note(crawl, f"Note {number}", is_public=True)
        end_quiet_stretches(crawl, 1)
        if number < 3:
            make_move(crawl, end_game_session, "4 May 2027")
    for number in request.param:
        entry = crawl.log_entries.get(text=f"End of game session {number}")
        assert gm_client.post(build_url("show_line", crawl.pk), {"hide": entry.pk}).url
    return crawl


def get_notes_by_heading(response):
    return {
        section.h2.text: [number for number in (1, 2, 3) if f"Note {number}" in section.text]
        for section in parse_html(response).select("main section.card")
    }


def test_all_pages_use_same_game_session_numbers(gm_client, three_session_crawl):
    crawl = three_session_crawl
    log_url, print_url = build_url("log", crawl.pk), build_url("print", crawl.pk)
    recap_urls = [build_url("recap", crawl.pk), build_player_recap_url(crawl)]
    expected = {f"Game session {number}": [number] for number in (1, 2, 3)}
    assert get_notes_by_heading(gm_client.get(log_url)) == expected
    for url in recap_urls:
        assert get_notes_by_heading(gm_client.get(url, {"session": "all"})) == expected
        assert get_notes_by_heading(gm_client.get(url)) == {"Game session 3": [3]}
    for number in 1, 2, 3:
        query = {"session": number}
        for url in log_url, *recap_urls:
            actual = get_notes_by_heading(gm_client.get(url, query))
            assert actual == {f"Game session {number}": [number]}
        assert f"Stretches {number} to " in gm_client.get(print_url, query).text


def test_player_recap_omits_hidden_end_entries(client, three_session_crawl):
    crawl = three_session_crawl
    text = (
        client.get(build_player_recap_url(crawl), {"session": "all", "format": "md"})
        .getvalue()
        .decode()
    )
    for entry in crawl.log_entries.filter(text__startswith="End of game session"):
        assert (entry.text in text) == entry.is_public


def test_get_game_sessions_count_matches_state_after_each_undo(three_session_crawl):
    context = load_context(three_session_crawl)
    numbers = set()
    while context.move_number:
        assert get_game_sessions(context).count == context.state.game_session_number
        numbers.add(context.state.game_session_number)
        context = undo_move(three_session_crawl)
    assert numbers == {1, 2, 3}


def test_player_recap_ignores_game_session_ended_during_secret_interruption(client, played_crawl):
    url = build_player_recap_url(played_crawl)
    queries = [{}, {"session": 2}, {"session": 3}]
    expected = [client.get(url, query).text for query in queries]
    PlannedEventFactory(dungeon=played_crawl.dungeon, delay="8")
    assert make_move(played_crawl, pass_time, parse_duration("8h"), Pace.SAFE).state.rest
    make_move(played_crawl, end_game_session, "11 May 2027")
    responses = [client.get(url, query) for query in queries]
    assert [(response.status_code, response.text) for response in responses] == [
        (200, text) for text in expected
    ]


@pytest.mark.parametrize("is_hidden", [False, True])
def test_print_and_recaps_open_on_wrapped_up_game_session(gm_client, played_crawl, is_hidden):
    crawl = played_crawl
    make_move(crawl, end_game_session, "11 May 2027")
    crawl.log_entries.filter(kind="session").update(is_public=not is_hidden)
    write_note(crawl, "Next time", is_public=True)
    urls = [build_url("print", crawl.pk), build_url("recap", crawl.pk)]
    urls += [build_player_recap_url(crawl)]
    for url in urls:
        text = gm_client.get(url).text
        assert ("· Game session 2 ·" in text, "torch went out" in text) == (True, True)
        assert "Next time" not in text
    end_quiet_stretches(crawl, 1)
    for url in urls:
        text = gm_client.get(url).text
        assert ("· Game session 3 ·" in text, "Next time" in text) == (True, True)


def test_player_recap_is_unchanged_by_hidden_wrap_up(client, played_crawl):
    url = build_player_recap_url(played_crawl)
    queries = [{}, {"session": "all"}, {"session": 2}, {"session": 3}]
    expected = [client.get(url, query).text for query in queries]
    make_move(played_crawl, end_game_session, "11 May 2027")
    played_crawl.log_entries.filter(text="End of game session 2").update(is_public=False)
    assert [client.get(url, query).text for query in queries] == expected


def test_all_pages_divide_notes_around_wrap_up_identically(gm_client, crawl):
    dashboard = DashboardClient(crawl).perform_action("end")
    dashboard.perform_action("note", text="Note 1").perform_action("wrap_up")
    dashboard.perform_action("note", 1, text="Note 2").perform_action("end")
    for name in "log", "recap", "print":
        for number in 1, 2:
            text = gm_client.get(build_url(name, crawl.pk), {"session": number}).text
            assert [index for index in (1, 2) if f"Note {index}" in text] == [number]
