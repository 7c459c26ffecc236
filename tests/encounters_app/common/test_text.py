from fractions import Fraction

import pytest

from encounters_app.common.text import format_count, format_list, format_percent, normalize_line


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        ("0", "0%"),
        ("1/100000", "under 0.1%"),
        ("1/200", "0.5%"),
        ("5/9", "56%"),
        ("1/8", "13%"),
        ("199/200", "99.5%"),
        ("99999/100000", "over 99.9%"),
        ("1", "100%"),
    ],
)
def test_format_percent_reserves_0_and_100_for_certainty(chance, text):
    assert format_percent(Fraction(chance)) == text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [((0, "row"), "0 rows"), ((1, "row"), "1 row"), ((1_200, "torch", "torches"), "1,200 torches")],
)
def test_format_count_selects_noun_and_groups_digits(arguments, expected):
    assert format_count(*arguments) == expected


def test_format_list_counts_items_past_limit():
    assert format_list(range(3), limit=3) == "0, 1, 2"
    assert format_list(range(5), limit=3) == "0, 1, 2 and 2 more"


def test_normalize_line_composes_text_and_removes_unprintable_characters():
    assert normalize_line(" Cafe\u0301\u200b\n\tcellar\0 ") == "Café cellar"
