from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from sessions_app.domain.clock import Clock, format_duration, parse_time_of_day
from sessions_app.domain.dials import parse_faces
from sessions_app.domain.durations import MAX_DURATION, parse_duration
from tests.support.fakes import FakeCrawl, ScriptedRandom

# fmt: off
DURATIONS = {
    "1 min": 1, "8 minutes": 1, "12 min": 1, "15 minutes": 2, "8 hours": 48, "14 min": 1,
    "25 min": 3, "0": 1, "6": 6, "6 turns": 6, "2 stretches": 2, "90 min": 9, "1h30": 9,
    "1 h 30 min": 9, "1:30": 9, "1.5 hours": 9, "1,5 h": 9, "1½ hours": 9, "An Hour": 6,
    "half an hour": 3, "an hour and a half": 9, "2 and a half hours": 15, "1d": 144,
    "1 day, 2 hours and 10 minutes": 157, "1,440 min": 144, "1.125 h": 7, "10 rounds": 1,
    "30 seconds": 1, " 8\u00a0HRS. ": 48, "1 week": 1008,
}
TIMES = {
    "21:30": 1290, "21.30": 1290, "2130": 1290, "21h30": 1290, "21h": 1260, "21:30:00": 1290,
    "9:30 pm": 1290, "9:30 P.M.": 1290, "9pm": 1260, "9": 540, "12 am": 0, "12 pm": 720,
    "noon": 720, "12 noon": 720, "Midnight": 0, "24:00": 0,
}
# fmt: on


@pytest.mark.parametrize(("text", "stretch_count"), DURATIONS.items())
def test_parse_duration_rounds_to_whole_stretches(text, stretch_count):
    assert parse_duration(text).bounds == (stretch_count, stretch_count)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [("1d6+6", (7, 12)), ("1d4 hours", (6, 24)), ("2d6x10 min", (2, 12)), ("d4-3", (1, 1))],
)
def test_parse_duration_accepts_dice(text, bounds):
    assert parse_duration(text).bounds == bounds


def test_duration_formats_and_rolls_its_length():
    assert str(parse_duration("85 min")) == "9 stretches (1 h 30 min)"
    assert str(parse_duration("1d6+6")) == "7 to 12 stretches, by the dice"
    length, [roll] = parse_duration("1d6+6").roll(lambda: ScriptedRandom(4))
    assert (length, roll.faces) == (10, (4,))


@pytest.mark.parametrize(
    "text", ["soon", "-5", "1 30 min", "5 parsecs", "1d6 fish", "4d6dl1", "2-3 hours", "400 days"]
)
def test_parse_duration_rejects_invalid_text(text):
    with pytest.raises(InputError, match=text):
        parse_duration(text)


@pytest.mark.parametrize(("text", "minute"), TIMES.items())
def test_parse_time_of_day_accepts_common_formats(text, minute):
    assert parse_time_of_day(text) == minute


@pytest.mark.parametrize("text", ["25:00", "9:75", "13 pm", "0 am", "dusk", "9:3"])
def test_parse_time_of_day_rejects_invalid_text(text):
    with pytest.raises(InputError, match=text):
        parse_time_of_day(text)


@pytest.mark.parametrize("text", ["18-20", "18 – 20", "18 to 20", "18+", "18, 19, or 20", "20-18"])
def test_parse_faces_accepts_common_formats(text):
    assert parse_faces("d20", text) == {18, 19, 20}


@pytest.mark.parametrize(("text", "message"), [("7", "cannot show 7"), ("", "not a list of faces")])
def test_parse_faces_rejects_invalid_text(text, message):
    with pytest.raises(InputError, match=message):
        parse_faces("d6", text)


def test_clock_rolls_over_to_next_day():
    assert Clock(23 * 60).format_day_and_time(7) == "Day 2, 00:10"


def test_stretch_numbers_start_at_one():
    crawl = FakeCrawl()
    assert crawl.state.current_stretch == 1
    assert [stretch.number for stretch in crawl.end_stretches(2).completed_stretches] == [1, 2]


def test_format_duration_omits_zero_units():
    assert [format_duration(count) for count in (0, 1, 15, 294)] == [
        "0 min",
        "10 min",
        "2 h 30 min",
        "2 days 1 h",
    ]


FRAGMENTS = [*"0169dhm:.,+-x% ½٣²\0\n", " hours", " and ", "half ", "pm", "99999"]
arbitrary_texts = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)


@settings(max_examples=settings().max_examples * 4)
@given(arbitrary_texts, st.sampled_from([1, 1, 1, 20, 500]))
def test_parsers_raise_only_input_error_for_any_text(fragment, repeat_count):
    text = fragment * repeat_count
    with suppress(InputError):
        low, high = parse_duration(text).bounds
        assert 1 <= low <= high <= MAX_DURATION
    with suppress(InputError):
        assert 0 <= parse_time_of_day(text) < 24 * 60
    with suppress(InputError):
        assert parse_faces("d20", text) <= set(range(1, 21))
