"""The bestiary's pages, and the matches on a table's page."""

from random import Random

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from encounters_app.domain.difficulty import XP_BY_CR, Rating, compute_party_budget
from encounters_app.domain.game_systems import BestiaryMode
from encounters_app.domain.table_generator import generate_rows
from encounters_app.models import Creature, EncounterTable
from encounters_app.selectors.bestiary import load_bestiary, load_srd_bestiary
from tests.support.factories import CampaignFactory, TableFactory, UserFactory
from tests.support.forms import get_form_fields

SRD = BestiaryMode.SRD_2024


@pytest.fixture
def user(db, client):
    client.force_login(user := UserFactory())
    return user


def read_texts(response, selector):
    elements = BeautifulSoup(response.text, "html.parser").select(selector)
    return [" ".join(element.text.split()) for element in elements]


def paste_creature(client, text, **fields):
    return client.post(reverse("bestiary:paste"), {"text": text, **fields}, follow=True)


def submit_creature(client, url, **changes):
    return client.post(url, get_form_fields(client.get(url), "#creature-form") | changes)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "dire wolves"}, ["Dire Wolf", "Dire Wolf"]),
        ({"q": "gob", "cr": "1"}, ["Goblin Boss"]),
        ({"type": "ooze", "cr": "4", "source": "srd_2014"}, ["Black Pudding"]),
    ],
)
def test_search_filters_by_name_type_and_rating(client, user, query, expected):
    assert read_texts(client.get(reverse("bestiary:list"), query), "#results td a") == expected


def test_paste_saves_creature_and_names_unparsed_part(client, user):
    response = paste_creature(client, "Goblin (AC 9, HP 2, <b>sulks</b>)", is_shared="on")
    assert "kept as text" in read_texts(response, ".message.warning")[0]
    assert Creature.objects.get().owner == user
    assert load_bestiary(user.pk, SRD).find_creature("goblins").hit_points == 2
    response = paste_creature(client, "goblins (AC 1, HP 1)")
    assert "already have" in read_texts(response, ".error")[0]
    assert read_texts(response, "textarea") == ["goblins (AC 1, HP 1)"]


def test_lookup_order_is_owner_then_library_then_srd(client, user):
    def find_hit_points():
        return load_bestiary(user.pk, SRD).find_creature("Ogre").hit_points

    assert find_hit_points() == 68
    assert load_bestiary(user.pk, BestiaryMode.SRD_2014).find_creature("Ogre").hit_points == 59
    Creature.objects.create(name="Ogre", stat_block_json={"hit_points": 2})
    assert find_hit_points() == 2
    paste_creature(client, "Ogre: AC 1, HP 3")
    assert find_hit_points() == 3
    client.post(reverse("bestiary:delete", args=[user.creatures.get().pk]))
    assert find_hit_points() == 2


@pytest.mark.parametrize(("source", "key"), [("srd_2024", "lich"), ("srd_2014", "archmage")])
def test_copy_keeps_whole_stat_block(client, user, source, key):
    submit_creature(client, reverse("bestiary:copy", args=[source, key]))
    assert user.creatures.get().stat_block == load_srd_bestiary(BestiaryMode(source)).find_creature(
        key
    )


def test_edit_parses_attacks_and_rejects_stale_version(client, user):
    submit_creature(client, reverse("bestiary:new"), name="Newt", hit_dice="2+1", dex=14)
    url = reverse("bestiary:edit", args=[user.creatures.get().pk])
    old_fields = get_form_fields(client.get(url), "#creature-form")
    submit_creature(
        client, url, actions="Bite. +4 to hit, 1d6+2 damage. Wet.", challenge_rating="1"
    )
    creature = user.creatures.get().stat_block
    assert (creature.hit_point_dice, creature.initiative_modifier, creature.xp) == ("2d8+1", 2, 200)
    assert [(item.roll_label, item.text) for item in creature.features] == [
        ("+4 to hit, 1d6+2", "Wet.")
    ]
    response = client.post(url, old_fields)
    assert "changed somewhere else" in response.text
    assert client.post(url, get_form_fields(response, "#creature-form")).status_code == 302
    assert submit_creature(client, url, hit_points="lots").status_code == 422


def test_table_page_shows_and_corrects_matches(client, user):
    table = TableFactory(owner=user, rows=[(1, 6, "2-8 goblins and 3 snarks")])
    row_id = table.rows.get().pk

    def post_correction(change, name, **fields):
        url = reverse("tables:match", args=[table.pk, change])
        response = client.post(url, {"target": f"{row_id}:{name}", **fields}, follow=True)
        return read_texts(response, ".message.error") or read_texts(response, ".match")

    assert post_correction("set", "snarks", creature="Boojum") == [
        "The bestiary has no creature named “Boojum”."
    ]
    assert post_correction("remove", "goblins") == [
        "3 × Snark no stat block ✕",
        "goblins removed Reset",
    ]
    assert post_correction("set", "snarks", creature="wolves")[0] == "3 × Wolf CR 1/4 Reset"
    assert post_correction("reset", "goblins")[0] == "2d4 × Goblin CR 1/4 ✕"
    response = client.post(reverse("tables:copy", args=[table.pk]), follow=True)
    assert read_texts(response, ".match")[1] == "3 × Wolf CR 1/4 Reset"
    CampaignFactory(owner=user, game_system="old_school")
    assert "no row is rated" in client.get(reverse("tables:edit", args=[table.pk])).text


@pytest.mark.parametrize(("die", "size", "level"), [("d4", 1, 1), ("d100", 4, 3), ("2d6", 6, 20)])
def test_generated_rows_span_ratings_with_fitting_counts(die, size, level):
    bestiary, budget = load_srd_bestiary(SRD), compute_party_budget([level] * size)
    rows, missing_ratings = generate_rows(bestiary, die, (), budget, Random(1))
    ratings = []
    for row in rows:
        [match] = bestiary.match_text(row.text)
        assert match.xp == XP_BY_CR[bestiary.find_creature(match.creature_name).challenge_rating]
        assert match.maximum * match.xp <= budget.high
        ratings.append(bestiary.match_row(row).get_minimum_rating(budget))
        assert ratings[-1] is budget.rate_xp(match.maximum * match.xp)
    assert (ratings, {*ratings}, missing_ratings) == (sorted(ratings), {*Rating}, [])


def test_generate_table_saves_editable_table(client, user):
    fields = {"name": "Crypt", "die": "d8", "characters": 4, "level": 3, "creature_types": "undead"}
    response = client.post(reverse("bestiary:generate"), fields, follow=True)
    assert (
        EncounterTable.objects.get(owner=user).rows.count()
        == len(read_texts(response, ".match a"))
        == 8
    )
    assert not read_texts(response, ".warnings")
    fields |= {"characters": 50, "level": 20, "creature_types": "ooze"}
    assert "No creature of those types" in client.post(reverse("bestiary:generate"), fields).text
