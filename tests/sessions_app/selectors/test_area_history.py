"""The history of an area with many visits."""

import pytest

from sessions_app.domain import stretches
from sessions_app.selectors.area_history import MAX_ENTRIES, get_area_history
from sessions_app.services.locking import lock_crawl
from sessions_app.services.log_edits import add_note, set_result
from sessions_app.services.moves import apply_move
from sessions_app.services.party_edits import set_activity, set_area
from tests.support.dashboard import build_url
from tests.support.factories import AreaFactory


@pytest.fixture
def context(dashboard):
    for name in ("Gate", "Well"):
        AreaFactory(dungeon=dashboard.crawl.dungeon, name=name)
    with lock_crawl(dashboard.crawl) as context:
        yield context


def play_stretch(context, area_name, *, notes=(), activity="Listen", members=None):
    set_area(context, members or context.party, area_name=area_name)
    set_activity(context, context.party, activity=activity)
    for text in notes:
        add_note(context, text, stretch_number=context.state.current_stretch, is_public=False)
    apply_move(context, stretches.end_stretch)


def get_gate_history(context):
    [area_id] = (area.id for area in context.layout.areas.values() if area.name == "Gate")
    [history] = get_area_history(context, area_id)
    return history.times, [entry.text for entry in history.entries]


def test_history_lists_last_four_visits_and_finds_earlier_search(context, dashboard):
    for number in range(30):
        activity = "Search" if number == 1 else "Listen"
        play_stretch(context, "Gate", notes=[f"a{number}", f"b{number}"], activity=activity)
        play_stretch(context, "Well", notes=["Elsewhere"], activity="Search")
    times, texts = get_gate_history(context)
    assert times == {"visited": 0, "searched": 3}
    assert texts == [f"{letter}{number}" for number in (29, 28, 27, 26) for letter in "ba"]
    area_id = context.crawl.dungeon.areas.get(name="Gate").pk
    url = f"{build_url('area_history', context.crawl_id)}?area={area_id}"
    recent_html, full_html = (dashboard.client.get(url + query).text for query in ("", "&all"))
    assert ("Earlier visits" in recent_html, "a15" in recent_html) == (True, False)
    assert ("Earlier visits" in full_html, "a15" in full_html) == (False, True)


def test_history_lists_earlier_visits_if_recent_ones_have_few_entries(context):
    play_stretch(context, "Gate", notes=[f"n{index}" for index in range(40)])
    for _ in range(26):
        play_stretch(context, "Well")
        play_stretch(context, "Gate", activity="Search")
    assert get_gate_history(context)[1] == [f"n{39 - index}" for index in range(MAX_ENTRIES)]


def test_history_keeps_results_of_character_who_stayed_behind(context):
    play_stretch(context, "Gate")
    for _ in range(25):
        play_stretch(context, "Well", members=context.party[1:])
        play_stretch(context, "Gate", activity="Search")
    play_stretch(context, "Well", members=context.party[1:])
    set_result(context, context.party[0], text="Waits")
    set_result(context, context.party[1], text="Elsewhere")
    assert get_gate_history(context)[1] == ["Waits"]


def test_history_reads_past_a_full_query_of_excluded_entries(context):
    play_stretch(context, "Gate", notes=["First"])
    for _ in range(40):
        set_area(context, context.party[1:], area_name="Well")
        set_result(context, context.party[1], text="Elsewhere")
        apply_move(context, stretches.end_stretch)
    assert get_gate_history(context)[1] == ["First"]
