"""Pasted lists, tested through the forms that save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessions_app.forms.areas import AreasForm
from sessions_app.forms.bulk_add import ActivitiesForm, CharactersForm
from tests.support.factories import AreaFactory, CharacterFactory


def submit_list(form_class, parent, text):
    form = form_class({"names": text}, parent=parent)
    assert form.is_valid(), form.errors
    form.save()
    return form.get_success_message()


def get_list_error(form_class, parent, text):
    return form_class({"names": text}, parent=parent).errors["names"][0]


@pytest.mark.parametrize(
    "text",
    [
        "Brannoc, 3\nIssa Vey, 12",
        "\ufeff\r\n  Brannoc,3\r\n\r\nIssa\xa0Vey ; 12\r\n",
        "- Brannoc (level 3)\n* Issa Vey (Lvl. 12)",
        "1. Brannoc - 3\n2) Issa Vey: level 12",
        "• Brannoc (3)\n•\tIssa Vey lv12",
        "Party:\n- [ ] **Brannoc**, fighter 3\n- [x] [[Issa Vey]], 12th-level rogue",
        "Brannoc\t3\nIssa Vey\t12\n\t\n",
        "1.\tBrannoc\tFighter\t3\n2.\tIssa Vey\tRogue\tlevel 12",
        "Our party\n\nLevel\tHP\tName\n3\t28\tBrannoc\n12.0\t70\tIssa Vey",
        '"Name";"Level"\n"Brannoc";"3"\n"Issa Vey";"12"',
        "| Character | Level |\n|:--|--:|\n| Brannoc | 3 |\n| Issa Vey | 12 |",
        "```csv\nName,Level\nBrannoc,3\nIssa Vey,12\n```",
        "Name,Level\nBrannoc,3\nIssa Vey,12\nTotal,15",
        '"Brannoc","3"\n"Issa Vey","12"',
        "| Name | Level |\n|-|-|\n| [[PCs/B|Brannoc]] | 3 |\n| [[PCs/I\\|Issa Vey]] | 12 |",
        "Class|Name|Level\n|Brannoc|3\nRogue|Issa Vey|12",
        "| [[PCs/B|Brannoc]] | 3 |\n| Issa Vey | 12 |",
        "Brannoc Fighter 3\nIssa Vey magic-user 12",
        "Brannoc the Dwarf Cleric 3\nIssa Vey Fighter/Thief level 12",
        "> - Brannoc, 3\v\uf0b7\tIssa Vey, 12",
    ],
)
def test_characters_form_parses_equivalent_list_layouts(campaign, text):
    submit_list(CharactersForm, campaign, text)
    party = campaign.characters.values_list("name", "level", "position")
    assert list(party) == [("Brannoc", 3, 1), ("Issa Vey", 12, 2)]


@pytest.mark.parametrize(
    "name",
    [
        "Guard 2",
        "Fighter 2",
        "Tom Ranger",
        "Odo, dwarf and cleric",
        "Odo, the Bold",
        "R2-D2",
        'Tam "Lucky" Reed',
        "Hero",
    ],
)
def test_characters_form_keeps_full_name_without_level(campaign, name):
    submit_list(CharactersForm, campaign, name)
    assert list(campaign.characters.values_list("name", "level")) == [(name, 1)]


def test_bulk_add_forms_split_single_line_of_names(campaign):
    assert submit_list(CharactersForm, campaign, "Brannoc, Issa, and Odo") == "Added 3 characters."
    submit_list(ActivitiesForm, campaign, "pray; forage; fish")
    assert [activity.name for activity in campaign.activities.all()] == ["pray", "forage", "fish"]


@pytest.mark.parametrize(
    "text",
    [
        "Ann, Bo, Cy and Di",
        "Ann, Bo, Cy, and Di.",
        "Ann; Bo; Cy & Di",
        "Ann,\xa0Bo, Cy\xa0and  Di\r\n",
        "Party:\nAnn, Bo, Cy and Di",
        "Ann and Bo\nCy and Di",
    ],
)
def test_characters_form_splits_names_at_conjunction(campaign, text):
    submit_list(CharactersForm, campaign, text)
    assert list(campaign.characters.values_list("name", flat=True)) == ["Ann", "Bo", "Cy", "Di"]


def test_characters_form_splits_names_without_letter_case(campaign):
    assert submit_list(CharactersForm, campaign, "Ann, 李 and Di") == "Added 3 characters."


def test_activities_form_keeps_conjunction_in_name(campaign):
    submit_list(ActivitiesForm, campaign, "pray, fish, search and rescue")
    assert campaign.activities.last().name == "search and rescue"


def test_characters_form_strips_pipes_from_single_column_table(campaign):
    submit_list(CharactersForm, campaign, "| Name |\n|---|\n| Odo |\n| Issa |")
    assert list(campaign.characters.values_list("name", flat=True)) == ["Odo", "Issa"]


def test_success_message_lists_duplicates_and_ignored_text(campaign):
    CharacterFactory(campaign=campaign, name="Éowa")
    message = submit_list(CharactersForm, campaign, "ÉOWA\nOdo, cleric 2")
    assert message == "Added 1 character. Already there: “ÉOWA”. Left out: “cleric”."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Odo\nIssa, 21", "Line 2: “21” is not a level from 1 to 20."),
        ("Odo, -2", "Line 1: “-2” is not a level"),
        ("Odo, 2.5", "Line 1: “2.5” is not a level"),
        ("Odo\t3\t28", "Line 1: which number is the level?"),
        ("Odo, 3, 28", "Line 1: which number is the level?"),
        ("Kara Fighter 3/Wizard 2", "Line 1: which number is the level?"),
        ("Odo, 3\nodo, 4", "Line 2: there is another “odo”"),
        ("Name,Level\n,3", "Line 2: there is no name"),
        ('"Odo\t3\nIssa\t2', "Line 1: a quotation mark is never closed"),
        ("x" * 121, "Line 1: a name has at most 120"),
        ("\n".join(f"Guard {n}" for n in range(51)), "Line 51: there can be at most 50"),
        ("Odo\n" + "x" * 5001, "Line 2: a line has at most 5,000"),
        ("---", "There is no name here"),
        ("a\0b", "Null characters"),
    ],
)
def test_characters_form_rejects_invalid_list_with_line_number(campaign, text, message):
    assert get_list_error(CharactersForm, campaign, text).startswith(message)


@pytest.mark.parametrize(
    "text", ["1. Wine store\n2. Well", "- 1) Wine store\r\n- 2) **Well**", "1\tWine store\n2\tWell"]
)
def test_areas_form_stores_keys_and_skips_existing_areas(dungeon, text):
    submit_list(AreasForm, dungeon, text)
    assert list(dungeon.areas.values_list("key", "name")) == [("1", "Wine store"), ("2", "Well")]
    assert submit_list(AreasForm, dungeon, text).startswith("Added 0 areas. Already there")
    assert get_list_error(AreasForm, dungeon, "2. Pit") == "Line 1: the key 2 is used by “Well”."


@pytest.mark.parametrize(
    "text", ["Cellars:\n1. Vats", "1. Vats\nSix copper vats stand in a row, and one is warm."]
)
def test_areas_form_refers_room_key_to_import(dungeon, text):
    assert "Import a dungeon" in get_list_error(AreasForm, dungeon, text)


def test_areas_form_keeps_short_text_after_colon_in_name(dungeon):
    names = ["Tower: top", "Tower: base", "Room 4: Hall of the king", "Room, north"]
    submit_list(AreasForm, dungeon, "\n".join(names))
    assert [area.name for area in dungeon.areas.all()] == names


def test_areas_form_skips_name_of_archived_area(dungeon):
    AreaFactory(dungeon=dungeon, name="Große Halle", is_archived=True)
    assert "(archived)" in submit_list(AreasForm, dungeon, "GROSSE  halle")
    assert dungeon.areas.count() == 1


@given(st.text('Odo name level 03.,;:|-*#"()[]\t\n\r²٣', max_size=40))
def test_bulk_add_forms_accept_or_reject_arbitrary_text(campaign, dungeon, text):
    for form_class, parent in (CharactersForm, campaign), (AreasForm, dungeon):
        form = form_class({"names": text}, parent=parent)
        assert form.errors or (form.new_rows and all(fields["name"] for fields in form.new_rows))
