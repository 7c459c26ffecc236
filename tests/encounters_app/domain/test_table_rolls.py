from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from encounters_app.domain.dice import DiceError
from encounters_app.domain.difficulty import Budget, Rating, compute_party_budget
from encounters_app.domain.table_rolls import MAX_DEPTH, MAX_TABLE_ROLLS, resolve_row, roll_table
from encounters_app.domain.tables import RowFilter, filter_rows
from tests.support.fakes import ScriptedRandom, build_table

TRIVIAL, CHALLENGING, DEADLY = Rating
LEVEL_ONE_BUDGET = compute_party_budget([1] * 4)
RATED_TABLE = build_table(
    (1, 3, "Rats", {"rating": TRIVIAL}),
    (4, 5, "Ghouls", {"rating": CHALLENGING}),
    (6, 6, "A wight", {"rating": DEADLY}),
)


def roll_result(
    table, *faces, difficulty=DEADLY, budget=LEVEL_ONE_BUDGET, linked_tables=(), manual_total=None
):
    tables = {item.name: item for item in (table, *linked_tables)}
    row_filter, rng = RowFilter(difficulty, budget), ScriptedRandom(*faces)
    return roll_table(
        table, row_filter, rng, lambda _, link: tables.get(link.target), manual_total=manual_total
    )[0]


def get_probabilities(table, difficulty, budget=None):
    filtered = filter_rows(table, RowFilter(difficulty, budget))
    return {row.text: probability for row, probability in filtered.row_probabilities.items()}


def test_filter_rows_excludes_rows_above_difficulty():
    assert get_probabilities(RATED_TABLE, CHALLENGING) == {
        "Rats": Fraction(3, 5),
        "Ghouls": Fraction(2, 5),
    }
    result = roll_result(RATED_TABLE, 6, 4, difficulty=CHALLENGING)
    assert (result.text, result.notes) == ("Ghouls", ("Challenging: 1 of 3 rows left out.",))


def test_filter_rows_keeps_unrated_rows():
    table = build_table("Dust", (2, 2, "A wight", {"rating": DEADLY}))
    assert get_probabilities(table, TRIVIAL) == {"Dust": 1}
    assert "nothing to act on" in roll_result(build_table("Dust")).notes[0]


def test_roll_table_uses_lowest_rating_when_all_rows_exceed_difficulty():
    table = build_table(
        (1, 1, "Ghouls", {"rating": CHALLENGING}), (2, 2, "Wights", {"rating": DEADLY})
    )
    result = roll_result(table, 2, 1, difficulty=TRIVIAL)
    assert result.text == "Ghouls"
    assert "the gentlest are used" in result.notes[0]
    assert result.warnings == ("Tougher than the dial's Trivial.",)


@pytest.mark.parametrize(
    ("difficulty", "goblin_count"), [(TRIVIAL, 4), (CHALLENGING, 6), (DEADLY, 7)]
)
def test_roll_table_thins_group_to_difficulty(difficulty, goblin_count):
    assert Budget(200, 300, 400) == LEVEL_ONE_BUDGET
    result = roll_result(build_table("2d4 goblins (CR 1/4)"), 1, 3, 4, difficulty=difficulty)
    assert (result.text, result.rating) == (f"{goblin_count} goblins (CR 1/4)", difficulty)
    assert result.rolls[-1].faces == (3, 4)
    assert (result.unthinned or result).xp == 350


def test_roll_table_warns_without_thinning_when_deadly():
    result = roll_result(build_table("d10 goblins (CR 1/4)"), 1, 9)
    assert (result.xp, result.warnings) == (450, ("Past the party's High budget of 400 XP.",))


def test_filter_rows_excludes_row_whose_minimum_group_exceeds_budget():
    table = build_table("2d4 orcs (CR 1/2)", "3d4 orcs (CR 1/2)", "d4-1 ogres (CR 2)")
    assert list(get_probabilities(table, TRIVIAL, LEVEL_ONE_BUDGET)) == ["2d4 orcs (CR 1/2)"]


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("d4 rats (CR 0), d4 orcs (CR 1/2)", (4, 4), "4 rats (CR 0), 1 orcs (CR 1/2)"),
        ("d6 elks (CR 1/4), d4 orcs (CR 1/2)", (6, 4), "2 elks (CR 1/4), 1 orcs (CR 1/2)"),
        ("d4-1 ogres (CR 2)", (4,), "1 ogres (CR 2)"),
    ],
)
def test_thinning_removes_highest_xp_first_and_keeps_minimum(text, faces, expected):
    assert roll_result(build_table(text), 1, *faces, difficulty=TRIVIAL).text == expected


def test_row_rating_overrides_challenge_rating():
    result = roll_result(
        build_table((1, 1, "d4 ogres (CR 2)", {"rating": TRIVIAL})), 1, 4, difficulty=TRIVIAL
    )
    assert (result.text, result.rating, result.warnings) == ("4 ogres (CR 2)", TRIVIAL, ())


def test_roll_table_ignores_challenge_rating_without_party():
    result = roll_result(
        build_table("d4 ogres (CR 2)"), 1, 4, difficulty=TRIVIAL, budget=compute_party_budget([])
    )
    assert (result.text, result.rating) == ("4 ogres (CR 2)", None)


def test_chosen_row_warns_and_is_not_thinned():
    table = build_table("Dust", "d4 ogres (CR 2)")
    picked = resolve_row(
        table, table.rows[1], RowFilter(TRIVIAL, LEVEL_ONE_BUDGET), ScriptedRandom(3), None
    )
    for result in (picked, roll_result(table, 3, difficulty=TRIVIAL, manual_total=2)):
        assert result.text == "3 ogres (CR 2)"
        assert result.warnings[0] == "Tougher than the dial's Trivial."


def test_roll_table_filters_each_nested_table_and_sums_xp():
    beasts = build_table("A bear (CR 1)", "A dragon (CR 10)", name="Beasts")
    table = build_table("[[Beasts]] and [[Beasts]]")
    result = roll_result(table, 1, 2, 1, 2, 1, difficulty=TRIVIAL, linked_tables=[beasts])
    assert (result.text, result.xp) == ("A bear (CR 1) and A bear (CR 1)", 400)
    assert result.notes == ("Trivial, in Beasts: 1 of 2 rows left out.",)
    assert result.warnings == ("Tougher than the dial's Trivial.",)
    assert [roll.label for roll in result.rolls] == ["Table", "Beasts", "Beasts"]


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("1d4 [[Hue]]", (2, 1, 2), "red, blue"),
        ("1d4-1 [[Hue]]", (1,), "no Hue"),
        ("1d4 [[Hue]] slimes", (3, 2), "3 blue slimes"),
        ("A [[Hue]] dragon", (1,), "A red dragon"),
        ("1d4 [[Goblin|goblins]]", (3,), "3 goblins"),
        ("1d6-2 rats", (1,), "no rats"),
        ("Rats (1d6-2)", (1,), "Rats (none)"),
    ],
)
def test_roll_table_resolves_counts_and_links(text, faces, expected):
    assert (
        roll_result(
            build_table(text), 1, *faces, linked_tables=[build_table("red", "blue", name="Hue")]
        ).text
        == expected
    )


def test_roll_table_stops_nesting_at_max_depth():
    result = roll_result(build_table("Deeper [[Table]]"))
    assert result.text == "Deeper " * MAX_DEPTH + "Table"
    assert result.warnings == ("Nesting stopped at 10 tables deep.",)


def test_roll_table_stops_nesting_at_max_roll_count():
    result = roll_result(build_table("[[Table]] [[Table]] [[Table]]"))
    assert len(result.rolls) == MAX_TABLE_ROLLS
    assert "Nesting stopped after 100 rolls." in result.warnings


def test_roll_table_bounds_result_size_for_worst_case():
    text = "100d1000 rats (CR 0) [[Table]], " * 60
    result = roll_result(build_table(*[(1, 1, text)] * 100), difficulty=TRIVIAL)
    assert len(result.text) < 40_000
    assert sum(len(roll.faces) for roll in result.rolls) < 2_000
    assert result.warnings


def test_roll_table_warns_about_link_to_exhausted_table():
    once_only_table = build_table((1, 1, "The abbot", {"is_once_only": True}), name="Abbot")
    result = roll_result(build_table("[[Abbot]] or [[Abbot]]"), linked_tables=[once_only_table])
    assert result.text == "The abbot or Abbot"
    assert result.warnings == ("Abbot has no row that can come up.",)


def test_roll_table_never_selects_gap():
    table_with_gap = build_table((1, 1, "Rats"), (9_998, 10_000, "Bats"))
    results = [
        roll_table(table_with_gap, RowFilter(), Random(seed), None)[0] for seed in range(200)
    ]
    text_counts = Counter(result.text for result in results)
    assert text_counts.keys() == {"Rats", "Bats"}
    assert 125 < text_counts["Bats"] < 175
    assert all(result.rolls[0].faces for result in results)
    with pytest.raises(DiceError, match="no row for 2"):
        roll_result(table_with_gap, manual_total=2)


def test_roll_table_returns_none_without_available_row():
    assert roll_table(build_table((7, 8, "Rats"), die="d6"), RowFilter(), Random(1), None) is None


def test_roll_table_combines_overlapping_rows():
    assert roll_result(build_table((1, 4, "Rats"), (4, 6, "Bats")), 4).text == "Rats; Bats"
