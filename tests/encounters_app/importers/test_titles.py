"""The choice of a table's name among the lines around its rows."""

import pytest

from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings


@pytest.mark.parametrize(
    ("lines_above", "expected"),
    [
        ("The party will meet these on the way north", "Pasted table"),
        ("What is in the crate that they open?", "What is in the crate that they open?"),
        ("Weir\nEncounter chance: 10", "Weir"),
        ("Weir\n1–2 in 6 by day, 3 in 6 at night", "Weir"),
        ("# Weir\nTerrain: river\nSeason: any", "Weir"),
        ("Weir: Eels and others", "Weir: Eels and others"),
        ("Weir\nRoll Encounter types", "Weir"),
        ("=== Weir ===", "Weir"),
        ("# Weir\nThen 1d2:", "Weir"),
        ("Weir\n1/6 per watch", "Weir"),
        ("Weir\n3 checks per night", "Weir"),
        ("Table 2: Encounters at\nthe Weir", "Table 2: Encounters at the Weir"),
    ],
)
def test_read_tables_selects_title_and_skips_prose(lines_above, expected):
    assert read_names(f"{lines_above}\n1. Eels\n2. Otters") == [expected]


def test_read_tables_prefers_column_heading_to_generated_block_id():
    table = "|d2|Weather|\n|-|-|\n|1|Fog|\n|2|Hail|\n"
    assert read_names(f"{table}^3fa9c1\n\n{table}^sky") == ["Weather", "sky"]


def test_read_tables_uses_only_line_without_count_as_title():
    rows = "3 wererats\n1 otyugh\n1d8 rats\n2 thugs"
    assert read_names(f"Sewer denizens\n{rows}") == ["Sewer denizens"]
    assert read_summaries(f"Grey ooze\n{rows}\n1 eel")[0].startswith("d6: 1 Grey ooze")


def test_read_tables_splits_indented_outline_at_titles():
    source = "Wood\n  Elk\n  Owls\nCave\n  Bats\n  Bear\n  Ooze"
    assert read_names(source) == ["Wood", "Cave"]
    assert read_summaries(source) == ["d2: 1 Elk / 2 Owls", "d3: 1 Bats / 2 Bear / 3 Ooze"]


def test_read_tables_reads_spaced_description_below_die_title():
    source = "d2 Omens\n\n### Seen at dawn\n\nFrost\nRed sky"
    assert read_names(source) == ["d2 Omens"]
    assert "Seen at dawn" in read_warnings(source)


@pytest.mark.parametrize(
    "footer",
    ["1-in-10 chance that it is in its lair.", "Share:\nReplies are held for moderation first."],
)
def test_read_tables_excludes_footer_from_last_short_row(footer):
    source = f"1 Eels\n2 Otters\n3 Heron\n4 Hag\n{footer}"
    assert read_summaries(source) == ["d4: 1 Eels / 2 Otters / 3 Heron / 4 Hag"]
    assert footer[:6] in read_warnings(source)


@pytest.mark.parametrize(
    "source",
    [
        "Weir\n2-in-6 at night\nEels\nPike",
        "1 in 6 chance per hour,\nRoll,Encounter\n1,Eels\n2,Pike",
        "Weir\n### Roll at dusk and\nagain at night\nEels\nPike",
    ],
)
def test_read_tables_excludes_description_from_rows_and_name(source):
    assert read_summaries(source) == ["d2: 1 Eels / 2 Pike"]
    assert read_names(source) in (["Weir"], ["Pasted table"])


@pytest.mark.parametrize("note", ["(a) Only in flood.", "- Eels: only in flood.\n- Hag: alone."])
def test_read_tables_excludes_notes_below_last_row(note):
    source = f"1. Eels (a).\n2. Pike.\n3. Heron.\n4. Hag.\n{note}"
    assert read_summaries(source)[0].endswith("4 Hag.")
    assert "in flood" in read_warnings(source)


def test_read_tables_joins_further_paragraphs_of_row():
    source = "1. A ferry drifts.\n\nIt is empty.\n\nPage 4\n\n2. Otters play."
    assert read_summaries(source) == ["d2: 1 A ferry drifts. It is empty. / 2 Otters play."]
    assert "It is empty" in read_warnings(source)


def test_read_tables_detects_die_within_title():
    assert read_names("Weir (d2) by night\nEels\nPike") == ["Weir (d2) by night"]


def test_read_tables_appends_5etools_option_to_name():
    source = """{"name": [{"name": "Gnome", "tables": [
        {"option": "Clan", "table": [{"min": 1, "max": 2, "result": "Folkor"}]}]}]}"""
    assert read_names(source) == ["Gnome: Clan"]
