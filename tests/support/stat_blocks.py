"""One creature, in the layouts of two editions."""

LAYOUT_2014 = """Marsh Warden
Medium fey (spirit), neutral
Armor Class 14 (reed mail)
Hit Points 22 (4d8 + 4)
Speed 30 ft., swim 20 ft.
STR DEX CON INT WIS CHA
8 (−1) 14 (+2) 12 (+1) 10 (+0) 15 (+2) 9 (−1)
Saving Throws Wis +4
Senses darkvision 60 ft.,
passive Perception 12
Languages Sylvan
Challenge 1/2 (100 XP)
Reed Step. The warden leaves no trail in wet
ground. It cannot be tracked.
Actions
Eel Spear. Melee Weapon Attack: +4 to hit, reach 5 ft., one target.
Hit: 5 (1d6 + 2) piercing damage plus 2 (1d4) cold damage.
Fog (Recharge 5–6). Mist fills the room.
"""
LAYOUT_2024 = """MARSH WARDEN
Medium Fey (Spirit), Neutral
AC 14 (reed mail) Initiative +2 (12)
HP 22 (4d8 + 4)
Speed 30 ft., swim 20 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 8 −1 −1 Dex 14 +2 +2 Con 12 +1 +1
Int 10 +0 +0 Wis 15 +2 +4 Cha 9 −1 −1
Senses darkvision 60 ft., passive Perception 12
Languages Sylvan
CR 1/2 (XP 100; PB +2)
Traits
Reed Step. The warden leaves no trail in wet ground. It cannot be tracked.
Actions
Eel Spear. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Piercing damage plus 2 (1d4)
Cold damage.
Fog (Recharge 5–6). Mist fills the room.
"""
