from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.common.text import DASHES
from encounters_app.domain.dice import DiceError, convert_range, parse_dice, parse_table_die
from tests.support.fakes import ScriptedRandom


@pytest.mark.parametrize(
    ("text", "faces", "total", "bounds"),
    [
        ("d6", [4], 4, (1, 6)),
        ("2D6", [3, 5], 8, (2, 12)),
        ("1d4+1", [2], 3, (2, 5)),
        *((f"1d6{dash}1", [1], 0, (0, 5)) for dash in DASHES),
        (" d12 + d8 ", [12, 7], 19, (2, 20)),
        ("d8-d4", [1, 3], -2, (-3, 7)),
        ("d%", [100], 100, (1, 100)),
        ("d66", [3, 5], 35, (11, 66)),
        *((f"2d6{sign}10", [3, 4], 70, (20, 120)) for sign in "x×*X"),
        ("4d6kh3", [2, 6, 2, 5], 13, (3, 18)),
        ("2d20kl1", [17, 4], 4, (1, 20)),
    ],
)
def test_roll_returns_total_and_every_face(text, faces, total, bounds):
    dice = parse_dice(text)
    roll = dice.roll(ScriptedRandom(*faces))
    assert (roll.total, (dice.minimum, dice.maximum)) == (total, bounds)
    assert sorted(roll.faces + roll.dropped_faces) == sorted(faces)


@pytest.mark.parametrize(
    "text",
    ["6", "d", "d0", "0d6", "2d6+", "4d6dl1", "d6!", "d6/2", "2d6kh3", "2d6x0", "d6 rats", "٢d6"],
)
def test_parse_dice_rejects_invalid_notation(text):
    with pytest.raises(DiceError) as error:
        parse_dice(text)
    assert f"“{text}” is not dice" in str(error.value)


def test_parse_dice_limits_count_and_sides():
    assert len(parse_dice("100d1000").roll(Random(1)).faces) == 100
    for text, message in (
        ("101d6", "100 dice"),
        ("60d6+60d4", "100 dice"),
        ("d1001", "1,000 sides"),
    ):
        with pytest.raises(DiceError, match=message):
            parse_dice(text)


@pytest.mark.parametrize("text", ["11d6", "2d1000", "d10001", "d100x1000+d100", "d10000x999999"])
def test_parse_table_die_rejects_large_distribution(text):
    with pytest.raises(DiceError):
        parse_table_die(text)


@pytest.mark.parametrize(
    ("text", "sides"),
    [("d66", [6, 6]), ("d12+d8", [12, 8]), ("4d4kh3-1", [4] * 4), ("2d6kl1x10-d3", [6, 6, 3])],
)
def test_outcome_counts_match_exhaustive_enumeration(text, sides):
    dice = parse_table_die(text)
    outcomes = product(*(range(1, side + 1) for side in sides))
    totals = Counter(dice.roll(ScriptedRandom(*faces)).total for faces in outcomes)
    assert list(dice.outcome_counts.items()) == sorted(totals.items())


def test_d66_has_36_outcomes():
    assert len(parse_dice("d66").outcome_counts) == 36
    with pytest.raises(DiceError, match="d66 cannot show 17"):
        parse_dice("d66").create_manual_roll(17)


FRAGMENTS = [*"0126dD%+-−x* ٣\0", "kh", "kl", "d6", "d66", "2d4", "999999"]


@settings(max_examples=settings().max_examples * 4)
@given(
    st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join),
    st.sampled_from([1, 1, 1, 30, 5_000]),
)
def test_parse_dice_raises_only_dice_error_for_any_text(fragment, repeat_count):
    with suppress(DiceError):
        dice = parse_dice(fragment * repeat_count)
        assert dice.minimum <= dice.roll(Random(1)).total <= dice.maximum
        assert parse_dice(str(dice)) == dice


@pytest.mark.parametrize("text", ["10-1d4", "0-d6", "7-d6+d4", "1-2d6x10-3"])
def test_notation_with_leading_subtraction_parses_again(text):
    assert parse_dice(str(parse_dice(text))) == parse_dice(text)


@pytest.mark.parametrize("low", [0, 1, 5])
def test_convert_range_of_66_totals_is_uniform(low):
    outcome_counts = parse_dice(convert_range(low, low + 65)).outcome_counts
    assert outcome_counts == dict.fromkeys(range(low, low + 66), 1)
