import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.domain.row_parser import CreatureCount, Link, parse_row_text, split_at_dice

# Braces mark the dice that count creatures.
ANNOTATED_ROWS = """\
{2d4} goblins
Goblins ({2d4})
{1d6 + -1} rats
{2 + 1d4} rats
1d4 * 1d6 rats
1d4 x 1d6 rats and {1d4} bats
2 × 1d6 rats
1d6 / 2 rats
(1d4+1) x 1d6 rats
Goblins ({2d4}) / 1 ogre
{[[/r 2d4]]} goblins
{[[1d6]]} drones
{`dice: 1d4`} bats
Ogre, club (d10)
takes 2d6 damage
Moth, Giant Grey ({1d8})
Rival party (level 1) ({1d4+2})
Ogre, Club (d10)
An ogre swinging two clubs (d10)
Crawling claws ({2d4})
Acolytes ({1d8}) [HD 1, AC 2]
Orcs (No. {2d4}; AC 6)
Iron spikes (2d6) piercing damage
Skeleton, AC 13, HP 13 (2d8+4), CR 1/4
Torches gutter for 1d6 combat rounds
Ogre - broken oar (d10)
Goblins {2d4}
Goblins: {2d4}
Goblins - {2d4}
Goblins x{2d4}
{2d4}x goblins
**{2d4}** goblins
({2d4}) goblins
{d4} **Newts** - 3 HP, 9 DEX, tail (d6, reach) or spit (d4+d6) When cornered: d8 WIL dmg
Goblins {2d4} - 4 HP
Goblins ({2d4}) and wolves ({1d4})
Goblins ({2d4}), Wolves ({1d4}), claws (d6)
Goblins ({2d4}) with spears (d6)
Goblin. No. appearing: {2d4}
{1d4 + 1} kobolds with {1d6–1} rats
The ceiling collapses for 2d6.
Save or lose 1d4
{1d4} rats that deal damage
{2d6} fire beetles
2d6 fire damage
Save, or 2d6 fire.
Zombie (HD 2, 1d8 bite)
A pit 2d6 x 10 feet deep
{1d6} 1st-level fighters
{1d4} level 1 fighters
{1d4} gold dragons
3d6 gold pieces
{2d6} foot soldiers with 2d6 gp each
{2d6} bandits (1d6 hp each)
A troll, asleep for 1d4 more hours
Roll 1d6 on the vermin table
Roll 2d6 twice
{1d4} goules affamées
{2d6} 骸骨
4d6dl1 goblins
d6/2 goblins
1d6! goblins
3*2d6 goblins
10-1d6 goblins
101d6 goblins""".splitlines()


@pytest.mark.parametrize("annotated_text", ANNOTATED_ROWS)
def test_parse_row_text_rolls_only_dice_that_count_creatures(annotated_text):
    parts = parse_row_text(re.sub("[{}]", "", annotated_text))
    texts = (
        part
        if isinstance(part, str)
        else f"{{{part.source_text}}}"
        if part.dice
        else part.source_text
        for part in parts
    )
    assert "".join(texts) == annotated_text


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("2d4 goblins (CR 1/4)", [("2d4", 50)]),
        ("2d4 CR 1/4 goblins", [("2d4", 50)]),
        ("CR 1/4: 2d4 goblins", [("2d4", 50)]),
        ("Goblins (CR 1/4) (2d4)", [("2d4", 50)]),
        ("Goblins (2d4, CR 1/4) and bugbears (1d2, CR 1)", [("2d4", 50), ("d2", 200)]),
        ("2d4 [[Goblin|goblins]] (**CR** 1/4)", [("2d4", 50)]),
        ("2d4 goblins (CR 1/4) led by a hobgoblin (CR 1/2)", [("2d4", 50), ("1", 100)]),
        ("2d4 goblins led by Grix (CR 1)", [("1", 200)]),
        ("2d4 goblins, the chief's guard (CR 1/4)", [("2d4", 50)]),
        ("2d4 goblins carrying 1d6 torches (CR 1/4)", [("2d4", 50)]),
        ("2d4 goblins in 2 boats (CR 1/4)", [("2d4", 50)]),
        ("A cage holding 1d4 wolves (CR 1/4)", [("d4", 50)]),
        ("Goblin boss (CR 1) and goblins (2d4, CR 1/4)", [("1", 200), ("2d4", 50)]),
        ("1d4 kobolds (1/8 CR)", [("d4", 25)]),
        ("An ogre carrying 3 sacks (CR 2)", [("1", 450)]),
        ("Ogre, 59 HP, AC 11, 2 attacks (CR 2)", [("1", 450)]),
        ("Ogre, deals [[2d6]] damage (CR 2)", [("1", 450)]),
        ("1d4 zombies from room 3 below (CR 1/4)", [("d4", 50)]),
        *((f"{three} (CR 1)", [("3", 200)]) for three in ("Three imps", "3x imps", "Imps x3")),
        ("Half a dozen bandits (CR 1/8)", [("6", 25)]),
        ("1,000 rats (CR 0)", [("1000", 10)]),
        *((f"Wolf (CR {cr})", [("1", 50)]) for cr in ("¼", "1⁄4", "1 / 4", "0.25", ".25")),
        ("Wolf, Challenge 1/4 (50 XP)", [("1", 50)]),
        ("Guards challenge 2 of the party", []),
        ("A god (CR 31)", []),
    ],
)
def test_parse_row_text_assigns_challenge_rating_to_its_count(text, groups):
    rated_counts = [
        part for part in parse_row_text(text) if isinstance(part, CreatureCount) and part.xp
    ]
    assert [(str(count.dice or count.fixed_count), count.xp) for count in rated_counts] == groups


def test_parse_row_text_finds_links():
    assert parse_row_text("[[Undead]] and [[Notes/Cave#^vermin|pests]]") == (
        Link("Undead"),
        " and ",
        Link("Notes/Cave#^vermin", "pests"),
    )
    assert parse_row_text("`dice: [[Cave^vermin]]`")[0].candidate_names == ("Cave^vermin", "vermin")


def test_split_at_dice_marks_only_valid_notation():
    segments = split_at_dice("Club (d10), 2d6 + 1 fire, 4d6dl1")
    assert [text for text, is_dice in segments if is_dice] == ["d10", "2d6 + 1"]


FRAGMENTS = [
    *"1a ,(:)-x#`*ſİ٣²\0\n", "[[", "]]", "|", "/r ", "`dice:", "d6", "2d4", "+1", " rats", "CR ",
    "1/4", " and ", "Goblins", " damage", "the ", "[[d6]]",
]  # fmt: skip


@settings(max_examples=settings().max_examples * 4)
@given(
    st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join),
    st.sampled_from([1, 1, 1, 200]),
)
def test_parse_row_text_preserves_any_text(fragment, repeat_count):
    text = fragment * repeat_count
    parts = parse_row_text(text)
    assert "".join(segment for segment, _ in split_at_dice(text)) == text
    if "[[" not in text and "`" not in text:
        assert "".join(getattr(part, "source_text", part) for part in parts) == text
