"""The automatic choice between readings of a text, and the `reading` that overrides it."""

import pytest

from encounters_app.importers.formats.detection import has_fixed_layout
from encounters_app.importers.readings import Reading
from encounters_app.importers.tables import read_tables


def read_texts(source, reading=Reading.AUTOMATIC, filename=""):
    [table] = read_tables(source, filename, reading=reading)
    return [row.text for row in table.draft.rows]


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("1 Bats\n2 Rats", Reading.LINES, ["1 Bats", "2 Rats"]),
        ("1,Bats\n2,Rats", Reading.LINES, ["1,Bats", "2,Rats"]),
        ("Bats | owls\nRats | elk", Reading.LINES, ["Bats | owls", "Rats | elk"]),
        ("1 Bats 1 Owls\n2 Rats 2 Elk", Reading.NUMBERED, ["Bats 1 Owls", "Rats 2 Elk"]),
        ("1 mimic\n2 ogres\n2d4 rats", Reading.NUMBERED, ["mimic", "ogres 2d4 rats"]),
        ("Bats,2d4\nOgre,1", Reading.COLUMNS, ["2d4 Bats", "1 Ogre"]),
    ],
)
def test_read_tables_applies_requested_reading(text, reading, expected):
    assert read_texts(text, reading) == expected


def test_read_tables_reports_alternative_reading_for_unordered_counts():
    [table] = read_tables("Wandering Monsters\n2 Trolls\n1 Hag\n3 Harpies\n4 Gnolls\n5 Orcs")
    assert table.alternative_reading is Reading.LINES


def test_read_tables_reports_alternative_reading_when_scores_are_close():
    [table] = read_tables("1 mimic\n2 ogres\n3 ghouls")
    assert table.alternative_reading is Reading.LINES
    assert "“One row a line”" in table.warnings[0]
    [table] = read_tables("1 mimic\n2 ogres\n3 ghouls", reading=Reading.NUMBERED)
    assert (table.alternative_reading, table.warnings) == (None, [])


@pytest.mark.parametrize(
    "rows",
    [
        ["1d6 Giant Rats", "1 Gelatinous Cube", "2 Ogres", "2d4 Goblins", "1 Mimic", "3 Ghouls"],
        ["1 Cube", "2 Ogres", "1 Mimic", "3 Ghouls", "2 Bears", "6 Wolves"],
        ["1-4 Goblins", "2-8 Giant Rats", "1 Ogre", "1-6 Skeletons", "2-5 Bandits", "1 Wight"],
        ["2 Ogres", "3 Ghouls", "4 Bandits", "A lost child", "1 Mimic", "Dripping water"],
        ["3 Ghouls", "5 Bandits", "1 Troll", "12 Stirges", "2 Lizardmen", "8 Kobolds"],
        ["1 x Ogre", "2 x Goblin", "1 x Troll", "4 x Rat", "3 x Imp", "1 x Hag"],
        ["1 Mimic", "2 Ogres", "1d4 Rats", "2d6 Bats", "1d8 Orcs", "A peddler"],
    ],
)
@pytest.mark.parametrize(
    "title", ["", "Level 2 (d6)\n", "Level 2\n", "# Level 2\n", "d6 Wandering Monsters\n"]
)
@pytest.mark.parametrize("bullet", ["", "- "])
def test_read_tables_keeps_leading_counts_in_row_text(rows, title, bullet):
    assert read_texts(title + "\n".join(bullet + row for row in rows)) == rows


def test_has_fixed_layout_accepts_only_structured_formats():
    sources = [b'{"results": []}', b"PK\x03\x04", "1. Bats", b"d2,Result"]
    assert [has_fixed_layout(source) for source in sources] == [True, True, False, False]
