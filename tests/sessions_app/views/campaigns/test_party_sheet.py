"""The party sheet, and the letters and rolls of activities."""

import pytest

from sessions_app.services.activities import create_default_activities
from tests.support.dashboard import build_url, get_text, parse_html
from tests.support.factories import CharacterFactory

SHEET_FIELDS = (
    "name", "level", "armor_class", "max_hit_points", "initiative_modifier",
    "passive_perception", "has_darkvision", "modifiers",
)  # fmt: skip


def get_rows(campaign):
    return list(campaign.characters.values_list(*SHEET_FIELDS))


def read_grid(client, campaign):
    page = parse_html(client.get(build_url("party_sheet", campaign.pk)))
    inputs = page.select("#party-sheet input:not([type=checkbox]), #party-sheet [checked]")
    return {element["name"]: element.get("value", "") for element in inputs}


def post_sheet(client, campaign, fields):
    return client.post(build_url("party_sheet", campaign.pk), fields)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Level,AC,HP,Init,Passive Perception,Darkvision,Stealth\n"
        "Odo,3,18,31,-1,15,yes,2\nIssa,2,,,+3,,no,",
        "Our party\n\nCharacter\tLvl\tArmour class\tHP\tMax. HP\tInitiative\tPP\tSenses\tMods\n"
        "Odo\t3\t18 (plate)\t4\t31\t\N{MINUS SIGN}1\t15.0\tdarkvision 60 ft\tStealth: 2\n"
        "Issa\t2\t-\t\tn/a\t3\t\tblindsight 10 ft\t",
        ";Level;AC;HP;Init;Passive;Darkvision;Stealth\nOdo;3;18;4/31;-1;15;60;+2\nIssa;2;;;3;;0;",
        "|Player|Level|AC|HP|Init|PP|DV|Stealth|\n|-|-|-|-|-|-|-|-|\n"
        "|Odo|3|18|31|-1|15|x|+2|\n|Issa|2|||3||||",
    ],
)
def test_paste_reads_equivalent_sheets(gm_client, campaign, text):
    assert post_sheet(gm_client, campaign, {"names": text}).status_code == 302
    assert get_rows(campaign) == [
        ("Odo", 3, 18, 31, -1, 15, True, "Stealth +2"),
        ("Issa", 2, None, None, 3, None, False, ""),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Class,Level,AC\nFighter,3,16", "Line 1: there is no Name column"),
        ("Ancestry,AC\nDwarf,16", "Line 1: there is no Name column"),
        ("AC,HP\n16,30", "Line 1: there is no Name column"),
        ("Name,Odo,Issa\nAC,16,14", "Line 2: “AC” starts a row"),
        ("Name,AC\nOdo,4 [15]", "Line 2: “4 [15]” under AC is not one whole number"),
        ("Name,HP\nOdo,0", "Line 2: maximum hit points cannot be “0”"),
        ("Name,Darkvision\nOdo,maybe", "Line 2: “maybe” is not darkvision"),
        ("Name,AC\nOdo,12\nodo,13", "Line 3: there is another “odo”"),
    ],
)
def test_invalid_paste_saves_nothing_and_keeps_input(gm_client, campaign, text, message):
    odo = CharacterFactory(campaign=campaign, name="Odo")
    fields = read_grid(gm_client, campaign) | {f"{odo.pk}-armor_class": "17", "names": text}
    page = parse_html(post_sheet(gm_client, campaign, fields))
    assert message in get_text(page.select_one(".error"))
    assert page.select_one(f"[name='{odo.pk}-armor_class']")["value"] == "17"
    assert page.select_one("textarea").text.strip() == text
    assert list(campaign.characters.values_list("armor_class")) == [(None,)]


def test_paste_updates_only_filled_cells_of_existing_character(gm_client, campaign):
    CharacterFactory(
        campaign=campaign, name="Odo", level=3, armor_class=12, modifiers="Lore +1, Stealth +1"
    )
    post_sheet(gm_client, campaign, {"names": "Name,AC,HP,Stealth,Luck,Gold\nODO,,9,4,+2,30"})
    assert get_rows(campaign) == [
        ("Odo", 3, 12, 9, None, None, False, "Lore +1, Stealth +4, Luck +2")
    ]


def test_grid_saves_changed_cells_and_keeps_concurrent_edit(gm_client, campaign):
    odo = CharacterFactory(campaign=campaign, name="Odo", level=3, is_present=False)
    fields = read_grid(gm_client, campaign)
    campaign.characters.update(max_hit_points=20, has_darkvision=True)
    response = post_sheet(gm_client, campaign, fields | {f"{odo.pk}-modifiers": "Stealth"})
    assert "Odo, Modifiers: “Stealth” is not a name and a number" in get_text(parse_html(response))
    post_sheet(gm_client, campaign, fields | {f"{odo.pk}-modifiers": "Dex save 2; Lore=-1"})
    assert get_rows(campaign) == [("Odo", 3, None, 20, None, None, True, "Dex save +2, Lore -1")]
    assert not campaign.characters.get().is_present


def test_activity_letters_stay_unique(gm_client, campaign):
    create_default_activities(campaign)
    gm_client.post(build_url("add", "activity", campaign.pk), {"names": "Gather\nSing"})
    url = build_url("edit", "activity", campaign.activities.get(name="Gather").pk)
    for fields in ({"shortcut": "1"}, {"roll": "7 in 6"}, {"roll": "Stealth"}):
        assert gm_client.post(url, {"name": "Gather", **fields}).status_code == 422
    gm_client.post(url, {"name": "Gather", "shortcut": "S", "roll": "2-in-6"})
    shortcuts = dict(campaign.activities.values_list("name", "shortcut"))
    assert [shortcuts[name] for name in ("Gather", "Search", "Sing")] == ["s", "g", "i"]
    assert len(set(shortcuts.values())) == len(shortcuts)
