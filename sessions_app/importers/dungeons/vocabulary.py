"""The English words by which the headings of a room key are classified."""

import re

_NUMBER = r"(?:-?\d{1,3}[a-z]?|[ivx]{1,4}|[a-h]|one|two|three|four|five|six|seven|eight|nine|ten)"
_ORDINAL = (
    r"(?:upper|lower|middle|top|bottom|ground|main|basement|first|second|third|fourth|fifth|sixth"
    r"|\d{1,2}(?:st|nd|rd|th))"
)
LEVEL_NOUN = r"(?:(?:sub-?)?level|floor|storey|deck|ebene|niveau|nivel|livello)"
_KEY_PREFIX = r"(?:(?:room |dungeon )?key(?: to| for)?(?: the)?:? )"

KEY_PREFIX_PATTERN = re.compile(rf"(?i)^{_KEY_PREFIX}|(?: room)? key$")
LEVEL_REFERENCE_PATTERN = re.compile(
    rf"(?i)\b{LEVEL_NOUN} ?{_NUMBER}\b|\b{_ORDINAL} (?:dungeon )?{LEVEL_NOUN}s?\b"
)
LEVEL_PATTERN = re.compile(
    rf"(?i){_KEY_PREFIX}?(?:[^:.]{{1,40}}(?:[:,(]| [-–—]) ?)?(?:the )?(?:dungeon )?"
    rf"(?:{LEVEL_NOUN} ?{_NUMBER}|{_ORDINAL} (?:dungeon )?{LEVEL_NOUN}s?)"
    r"(?: key|\)| ?[-–—:.,(].{0,70}|(?-i: [A-Z].{0,40}))?"
)
ENCOUNTER_PATTERN = re.compile(r"(?i)wander|encounter|random monster|patrol|\bmonsters?\b")
# The heading of the part that lists the rooms.
ROOM_LIST_PATTERN = re.compile(
    r"(?i)(?:the )?(?:(?:room|dungeon|map|area|encounter|location|keyed|numbered) )?"
    r"(?:keys?|rooms|areas|locations|descriptions|dungeon|map)(?: (?:to|of|and|in|by) .{1,50})?"
)
# The heading of a part of the document that is not a room.
SECTION_PATTERN = re.compile(
    r"(?i)(?:appendi(?:x|ces)|chapter \w+|part (?:\d|[ivx]+|one|two|three))\b.*"
    r"|(?:the |adventure |plot |table of |new |general |dungeon |local |further )*"
    r"(?:introduction|background|overview|summary|synopsis|hooks?|rumou?rs?|contents|conclusion"
    r"|conclu\w+ the adventure|aftermath|epilogue|credits|licen[cs]e|bestiary|afterword|factions"
    r"|wrap(?:ping)?[- ]up|handouts?|(?:wandering|random) (?:monsters?|encounters?))"
    r"(?: tables?)?(?: ?[(:,].*)?"
    r"|new (?:monsters?|magic items?|spells?)|general (?:features|notes)|open game licen[cs]e.*"
)
# The heading of a part of one room.
ROOM_PART_PATTERN = re.compile(
    r"(?i)(?:treasure|loot|traps?|tactics|developments?|creatures?|monsters?|exits?|doors?|secrets?"
    r"|description|read[- ]aloud|features|(?:gm |dm )?notes?|encounter|hazards?|puzzle|rewards?)"
)
ROOM_NOUN_PATTERN = re.compile(
    r"(?i)(?:room|chamber|hall|hallway|\bcave|cavern|crypt|tomb|corridor|passage|tunnel|entrance"
    r"|\bentry|vault|\bcell|cellar|stair|stairway|stairwell|shrine|temple|chapel|\blair|library"
    r"|\bgate|gatehouse|tower|barracks|armou?ry|kitchen|\bpit|\bwell|gallery|foyer|yard|sanctum"
    r"|quarters|\bdoor|bridge|landing|prison|dungeon|treasury|grotto|\bpool|attic|study|porch)s?\b"
)
DIE_PATTERN = re.compile(r"(?i)(?<![a-z0-9])(\d?)d(\d{1,3}|%)(?![a-z0-9])")
# A line of a site's menu, which is copied with its page.
NAVIGATION_PATTERN = re.compile(
    r"(?i)home|blog|about(?: me| us)?|contact|menu|search|archives?|shop|(?:log|sign) ?in"
    r"|skip to (?:main )?content"
)
