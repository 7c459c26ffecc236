"""Roll20, 5etools, Obsidian Dice Roller, and Foundry's dice and flags."""

import json

import pytest

from encounters_app.common.errors import InputError
from encounters_app.importers.tables import read_tables
from tests.encounters_app.importers.summaries import read_names, read_summaries, read_warnings

LINKED_TABLES = (
    "\n\n# Vermin\n|d2|Result|\n|1|Bats|\n|2|Rats|\n^small\n\n"
    "# Folk\n|Name|Odd Job|\n|-|-|\n|Cook|Baking|\n|Groom|Sweeping|\n^folk"
)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("`dice: [](My%20Note.md#^small)`", "[[Vermin]]"),
        ("`dice: [vermin](<Notes/My Note (old).md#^small>)`", "[[Vermin]]"),
        ("`dice: [[Note#^small]]\\|nodice`", "[[Vermin]]"),
        ("`dice: [[Note^small]]\\|Result`", "[[Vermin]]"),
        ("`dice: [[Note^folk]]\\|Odd Job`", "[[Folk: Odd Job]]"),
        ("`dice: [](Note.md#^folk)\\\\|Name\\\\|noform`", "[[Folk: Name]]"),
        ("dice: [[Note^folk]]\\|Odd Job", "[[Folk: Odd Job]]"),
        ("dice: [[Note^small]] ahead", "[[Vermin]] ahead"),
        ("dice: 2d4 imps", "2d4 imps"),
        ("dice: 2d4\\\\|nodice imps", "2d4 imps"),
        ("`dice: 2d4\\\\|nodice` imps", "2d4 imps"),
        ("Ogre, hit dice: 4d8", "Ogre, hit dice: 4d8"),
    ],
)
def test_read_tables_converts_dice_roller_code(code, expected):
    tables = read_tables(f"|dice: d2|Result|\n|-|-|\n|1|{code}|\n|2|Dust|{LINKED_TABLES}")
    assert tables[0].draft.rows[0].text == expected


def test_read_tables_parses_roll20_commands():
    text = (
        "// By night\n!import-table --Old-Mine --hide\n"
        "!import-table-item --Old-Mine --<%%91%%><%%91%%>2d4<%%93%%><%%93%%> rats --3 --\n"
        "!import-table-item --Vermin --Bats -- asleep --1 --https://example.com/bat.png\n"
        "!import-table-item --Old-Mine --[[1t[Vermin]]]\n"
    )
    assert read_summaries(text) == ["d4: 1–3 2d4 rats / 4 [[Vermin]]", "d1: 1 Bats -- asleep"]
    assert read_names(text) == ["Old Mine", "Vermin"]
    assert "By night" in read_warnings(text)


CELL_TABLE = {
    "colLabels": ["{@dice d4}", "Encounter"],
    "rows": [
        [{"type": "cell", "roll": {"min": 1, "max": 3}}, "{@dice 2d4} {@b {@creature rat||rats}}"],
        {"type": "row", "row": [4, {"type": "entries", "entries": ["{@table Loot|HB}"]}]},
    ],
}
RECORDS = [{"min": 1, "max": 3, "result": "2d4 rats"}, {"min": 4, "result": "{@table Loot}"}]


@pytest.mark.parametrize(
    ("document", "expected_name"),
    [
        ({"_meta": {"sources": []}, "table": [{"name": "Mine", **CELL_TABLE}]}, "Mine"),
        (
            {"tableGroup": [{"name": "Hills", "tables": [{"caption": "Mine", **CELL_TABLE}]}]},
            "Mine",
        ),
        (
            {"data": [{"name": "Mine", "entries": ["Dark.", {"type": "table", **CELL_TABLE}]}]},
            "Mine",
        ),
        (
            {
                "encounter": [
                    {
                        "name": "Mine",
                        "tables": [{"minlvl": 1, "maxlvl": 4, "diceType": 4, "table": RECORDS}],
                    }
                ]
            },
            "Mine (levels 1–4)",
        ),
        ({"Mine": RECORDS}, "Mine"),
        (
            {
                "name": "Mine",
                "items": [{"name": "2d4 rats", "weight": 3}, {"name": "[[Loot]]", "weight": 1}],
            },
            "Mine",
        ),
    ],
)
def test_read_tables_parses_homebrew_json(document, expected_name):
    assert read_summaries(json.dumps(document)) == ["d4: 1–3 2d4 rats / 4 [[Loot]]"]
    assert read_names(json.dumps(document)) == [expected_name]


def build_foundry_json(formula="1d2", **result):
    results = [{"range": [1, 1], "text": "Bats"}, {"range": [2, 2], "text": "Rats", **result}]
    return json.dumps({"name": "Mine", "formula": formula, "results": results})


@pytest.mark.parametrize("formula", ["1d6x6", "1d6x", "2d6xo>=5 + 1"])
def test_read_tables_rejects_exploding_foundry_formula(formula):
    with pytest.raises(InputError, match="exploding"):
        read_tables(build_foundry_json(formula))


def test_read_tables_leaves_exploding_foundry_roll_unrolled():
    [table] = read_tables(build_foundry_json(text="[[/r 1d6x6]] rats"))
    assert table.draft.rows[1].text == "1d6!6 rats"
    assert not any(getattr(part, "dice", None) for part in table.draft.rows[1].parts)
    assert "exploding" in table.warnings[0]


def test_read_tables_warns_about_drawn_foundry_result():
    assert "Result 2: marked as drawn" in read_warnings(build_foundry_json(drawn=True))
