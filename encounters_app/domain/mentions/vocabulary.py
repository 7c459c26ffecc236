"""The English words by which a creature that is present is told from one that is only described."""

import re


def _split_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These words end a noun phrase.
JOINERS = _split_words("and plus & +")
COMPANION_WORDS = _split_words("""
    with leading leads riding rides ride fighting fights battling battles chasing chases attacking
    escorting pursuing herding commanding accompanying astride alongside versus vs against
""")
FUNCTION_WORDS = (
    JOINERS
    | COMPANION_WORDS
    | _split_words("""
    about above across after along amid among around as at atop before behind below beneath beside
    between beyond by down during for from in inside into like near next of off on onto out outside
    over past per through to toward towards under until up upon within without or nor but if when
    while where which who whom whose that than then so because is are was were be been being has
    have had will would can cannot could may might must do does did not no each all both here there
    it they he she you them him nearby ahead just still now already once also only again
""")
)
DETERMINERS = _split_words("the its his her their some several many another this these those")

# The word before a phrase.
LEADER_VERBS = _split_words("""
    led commanded accompanied escorted flanked attended ridden guarded followed chased pursued
    attacked ambushed occupied inhabited haunted infested surrounded protected pulled manned
    defended patrolled served joined blocked cornered stalked backed driven
""")
INTRODUCING_VERBS = _split_words("""
    is are contains holds hides conceals houses lurks lurk stands stand sits sit waits sleeps lives
    dwells crouches comes come emerges meet meets encounter encounters attracts summons releases
    reveals disturbs including
""")
NEGATING_WORDS = _split_words("""
    no not or nor like as about for from than without into depicts depict depicting shows show
    showing resembles resemble resembling represents representing was were killed slew
""")
COLLECTIVE_NOUNS = _split_words("""
    pack band group gang patrol party squad troop horde mob flock herd swarm colony cloud warband
    company pride family clutch brood coven tribe crew unit cluster bunch handful couple number
    procession detachment school flight murder
""")
# These introduce creatures only with a number: “the lair of 2d4 goblins”.
COUNTED_CONTAINERS = _split_words("lair nest den camp home chance encounter total ambush consist")

# Nouns for traces, remains, images and possessions.
SIGN_NOUNS = _split_words("""
    track footprint print spoor trail sign trace dropping dung scat smell stench scent odor odour
    sound noise echo howl roar cry scream song rumor rumour tale story legend dream vision illusion
    statue statuette figurine idol effigy carving painting mural fresco tapestry mosaic portrait
    picture drawing image relief engraving sculpture bust emblem symbol banner crest totem mask
    costume puppet toy doll trophy graffiti corpse carcass body remain bone skull head pelt hide
    skin fur feather egg tooth teeth claw horn blood grave tomb ground pot tool quarter area pit
    room hall camp site nest lair den web gear equipment bag post station trap hole pool
""")
# After one of these, the other creatures in the sentence are probably depicted or dead too.
DEPICTING_NOUNS = _split_words("""
    track footprint print spoor sign trace dropping smell stench scent sound rumor rumour tale story
    legend dream vision illusion statue statuette figurine effigy carving painting mural fresco
    tapestry mosaic portrait picture drawing image relief engraving sculpture trophy corpse carcass
    body remain bone skull head dead slain treasure carved painted
""")
OBJECT_NOUNS = _split_words("""
    door gate wall web chest rope lock portcullis bar chain bridge barricade window lid cage pillar
    trap net coin gem pearl barrel crate potion arrow torch sack bottle key scroll book
""")

# Words before a name.
_BENIGN_MODIFIERS = _split_words("""
    lone single solitary wild feral mad insane drunk lost sick old elderly young male female fat
    thin lean gaunt tall short stout weak strong fierce savage brutal cruel evil vile foul mean bold
    brave alert calm quiet sad irate hostile desperate rogue renegade more other additional extra
    very half blind lame mute deaf shy idle loud rude grim sly stupid clever common normal ordinary
    human elf elven elvish dwarf dwarven halfling gnome small little pale rival local tame fresh
    hidden asleep awake alone unseen forlorn fugitive vicious restless territorial cold wet damp
    hot glum smug rash vain proud polite gruff grizzled keen swift quick slow dumb crazed rabid
    pet black brown gray grey
""")
_MODIFIER_SUFFIX = re.compile(r"..(?:ed|ing|y|ous|ful|ive|ish|less|ent|ant|id|['’]s)$")
# Nouns that `is_benign_modifier` accepts, or that end like an adjective.
MODIFIER_LIKE_NOUNS = _split_words("""
    harpy mummy pony jelly fly sentry lady boy donkey monkey mercenary treant peasant merchant
    servant elephant serpent druid halfling wyrmling changeling hatchling pudding king human elf
    dwarf gnome rogue fish steed ring wing thing offspring
""")
# These make another kind of creature, or a thing, out of the name that follows.
KIND_MODIFIERS = _split_words("""
    giant dire greater lesser elder ancient adult baby undead skeletal spectral ghostly shadowy
    drowned flying winged burning flaming fiery icy animated awakened mutated
    mummified zombified reanimated corrupted fiendish monstrous carnivorous venomous poisonous
    two-headed horned red dead slain killed murdered deceased decapitated beheaded butchered rotting
    rotted decaying decomposing petrified fossilized frozen stuffed preserved pickled dried
    roasted roasting cooked skinned charred burned impaled hanged crucified half-eaten lifeless
    carved painted engraved etched embroidered sculpted gilded jeweled jewelled toy dummy clay ivory
    ebony ruby fairy honey illusory imaginary pretend distant absent missing departed supposed
    shattered crumbling mangled mutilated dismembered desiccated squashed crushed
""")
SIZE_MODIFIERS = _split_words("big large huge massive enormous gigantic great")
# A large one of these is another creature.
VERMIN_KEYS = _split_words("spider rat bat crab frog lizard scorpion octopus weasel badger owl ape")

# Words after a name.
ROLE_NOUNS = _split_words("""
    warrior soldier guard sentry scout archer raider hunter marauder skirmisher lookout spearman
    slaver thug bandit brigand mercenary looter scavenger forager miner patrol pack band warband
    party gang squad troop horde mob herd flock ambush war raiding hunting scouting servant
    minion thrall follower bodyguard
""")
LEADER_NOUNS = _split_words("leader chief chieftain shaman captain boss sergeant champion witch")
# The first word of an inverted name that only gives the family: “Lycanthrope, Wererat”.
FAMILY_NOUNS = _split_words("lycanthrope demon devil man human npc dinosaur undead cat animal")
HOSTILE_VERBS = _split_words("""
    attack attacking ambush ambushing lurk lurking stalk stalking rise rising charge charging lunge
    wielding armed guard guarding patrol patrolling shamble shambling hunt hunting animate led
    riding leading drain
""")
PRESENT_VERBS = HOSTILE_VERBS | _split_words("""
    sleep sit stand wait watch approach appear emerge arrive wander roam prowl search block burst
    crouch dwell live awaken wake feed eat drop leap crawl slither demand offer beg flee
""")
STATE_WORDS = _split_words("""
    asleep awake alone hungry lost drunk hidden caught stuck bound deep high busy eager intent ready
    armed led disguised mounted dressed trapped chained perched accompanied escorted covered clad
""")
INERT_VERBS = _split_words("""
    lie lying slump slumped sprawl sprawled chained shackled hang hanging rest resting litter
    scattered fall falling flicker flickering dance dancing lengthen stretch cast
""")
SOUND_VERBS = _split_words("howl roar echo cry scream hoot screech wail moan")
PAST_VERBS = _split_words("""
    left once have had were was built made dug came took stole slew went ate wrote fled used
""")
# Creature names that are more often ordinary words.
AMBIGUOUS_KEYS = _split_words("shadow skeleton nightmare solar tough sprite spirit shade wisp")

ABSENCE_SUFFIX = re.compile(
    r"(?:[\s,(*_:–—-]|(?:is|are|lies?|lying|all|both|long|now|already|\w+ly|found|been|has|have|"
    r"hangs?|three days)\b)*+(?:dead(?! drunk| set)|deceased|slain|killed|murdered|petrified|"
    r"turned to stone|carved|painted|etched|engraved|embroidered|depicted|sculpted|stuffed|"
    r"butchered|impaled|made of|in (?:stone|bronze|marble|relief)|on a spit|corpses?|tracks|"
    r"away|gone|absent|elsewhere)\b",
    re.IGNORECASE,
)
DISTANCE_SUFFIX = re.compile(
    r"[^.;,]{0,30}?\b(?:in the distance|far (?:off|away|below|above)|somewhere|(?:long|years|days)"
    r" ago|can be heard|(?:is|are) (?:heard|said|rumou?red))",
    re.IGNORECASE,
)


def is_benign_modifier(word: str) -> bool:
    """Return whether the lowercase `word` describes a creature without changing its kind."""
    if word in KIND_MODIFIERS:
        return False
    return word in _BENIGN_MODIFIERS or bool(_MODIFIER_SUFFIX.search(word))
