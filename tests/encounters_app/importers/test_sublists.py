"""Numbered lists that are part of a row, or no table at all."""

import pytest

from encounters_app.importers.tables import read_tables

SUBLIST = "1. Praying\n2. Digging\n3. Eating\n4. Asleep"


@pytest.mark.parametrize("lead", ["Cultists, roll d4:", "Cultists (roll 1d4)"])
@pytest.mark.parametrize("position", [1, 2, 4, 5])
def test_read_tables_keeps_unindented_sublist_in_its_row(lead, position):
    rows = [
        f"{number}. {lead}\n{SUBLIST}" if number == position else f"{number}. Rats"
        for number in range(1, 7)
    ]
    (table,) = read_tables("\n".join(["Crypt (d6)", *rows]))
    assert [row.low for row in table.draft.rows] == [1, 2, 3, 4, 5, 6]
    assert table.draft.rows[position - 1].text == " ".join([lead, *SUBLIST.splitlines()])


def test_read_tables_keeps_announced_sublist_in_last_row():
    (table,) = read_tables(f"1. Rats\n2. Cultists, d4:\n{SUBLIST}")
    assert table.draft.rows[-1].text.endswith("4. Asleep")


def test_read_tables_starts_new_table_after_row_that_only_mentions_roll():
    tables = read_tables(f"1. Rats\n2. Roll twice, 1d4 of each\n{SUBLIST}")
    assert [len(table.draft.rows) for table in tables] == [2, 4]


def test_read_tables_warns_of_list_without_die_only_beside_table_with_one():
    steps = "## How to use\n1. Listen.\n2. Wait.\n3. Run.\n\n"
    tables = read_tables(f"{steps}## Cultists (d4)\n{SUBLIST}")
    assert [any("names no die" in text for text in table.warnings) for table in tables] == [
        True,
        False,
    ]
    assert not any(table.warnings for table in read_tables(f"{steps}## Cultists\n{SUBLIST}"))
