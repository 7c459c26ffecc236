import pytest

from encounters_app.domain.dice import parse_table_die
from encounters_app.domain.renumbering import renumber_rows
from encounters_app.domain.tables import Row


@pytest.mark.parametrize(
    ("die", "expected_ranges"),
    [("d3", "1 2 2 3"), ("2d6", "2–5 6–8 6–8 9–12"), ("d66", "11–26 31–46 31–46 51–66")],
)
def test_renumber_rows_closes_gaps_and_preserves_equal_ranges(die, expected_ranges):
    rows = [Row(1, 1, "a"), Row(3, 3, "b"), Row(3, 3, "c"), Row(7, 7, "d")]
    renumbered_rows = renumber_rows(rows, parse_table_die("d6"), parse_table_die(die))
    assert " ".join(row.range_text for row in renumbered_rows) == expected_ranges
