"""Standard rests, lights and spells, with their durations in stretches, and reactions."""

SHORT_REST_DURATION = 6
LONG_REST_DURATION = 48
LIGHT_DURATIONS = {"Torch": 6, "Lantern": 36, "Candle": 6}
LIGHT_SPELL_DURATIONS = {"Light": 6, "Daylight": 6}
SPELL_DURATIONS = {
    "Detect magic": 1,
    "Invisibility": 6,
    "Pass without trace": 6,
    "Darkvision": 48,
    "Mage armor": 48,
    "Tiny hut": 48,
    **LIGHT_SPELL_DURATIONS,
}
# Keyed by the highest total of 2d6 that gives each reaction.
REACTIONS = {2: "attacks", 5: "hostile", 8: "unsure", 11: "indifferent", 12: "friendly"}
