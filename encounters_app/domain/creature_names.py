"""Comparison keys of creature names, which ignore case, number and inversion."""

import re
from functools import lru_cache

# fmt: off
_IRREGULAR_PLURALS = {
    "mice": "mouse", "lice": "louse", "geese": "goose", "oxen": "ox", "children": "child",
    "people": "person", "fungi": "fungus", "succubi": "succubus", "incubi": "incubus",
    "octopi": "octopus", "octopodes": "octopus", "pegasi": "pegasus", "homunculi": "homunculus",
    "hippopotami": "hippopotamus", "cacti": "cactus", "magi": "mage", "djinn": "djinni",
    "efreet": "efreeti", "cyclopes": "cyclops", "sphinges": "sphinx", "larvae": "larva",
    "medusae": "medusa", "lamiae": "lamia", "chimerae": "chimera", "hydrae": "hydra",
    "knives": "knife", "wives": "wife", "djinnis": "djinni", "efreetis": "efreeti", "onis": "oni",
    "glabrezus": "glabrezu", "hezrous": "hezrou", "remorhazes": "remorhaz",
}
# fmt: on
_SPELLINGS = {"spectre": "specter", "grey": "gray", "armour": "armor", "sabre": "saber"}
_SINGULAR_SUFFIX = re.compile(r"(?:ss|us|is|ops|ros|erinyes|[^\w]s)$|^.{0,2}$")
_PLURAL_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(wol|el|dwar|thie|lea|cal|hal)ves$", r"\1f"),
        (r"(zomb|pix|nix|brown|faer|gen|kelp|selk|magp|cool|oz)ies$", r"\1ie"),
        (r"ies$", "y"),
        (r"(ss|x|ch|sh|[^ao]us|[^o]rus|aurus|ros|ops|ntis|to|ro)(?<!\bax)(?<!eax)es$", r"\1"),
        (r"s$", ""),
    )
]
_WORD_PATTERN = re.compile(r"[^\W_]+")


@lru_cache(maxsize=16_384)
def singularize_word(word: str) -> str:
    """Return the singular of the lowercase English `word`, or `word` if it is not a plural."""
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if word.endswith("men") and word not in ("omen", "specimen", "abdomen"):
        return f"{word[:-3]}man"
    if word.endswith("s") and not _SINGULAR_SUFFIX.search(word):
        for pattern, replacement in _PLURAL_RULES:
            if pattern.search(word):
                return pattern.sub(replacement, word)
    return word


@lru_cache(maxsize=16_384)
def get_word_key(word: str) -> str:
    """Return the part of a creature key for the lowercase `word`, which may have hyphens."""
    stems = map(singularize_word, _WORD_PATTERN.findall(word))
    return "".join(_SPELLINGS.get(stem, stem) for stem in stems)


def get_creature_key(name: str) -> str:
    """Return the comparison key of `name`: the same for “Giant Rat” and “rats, giant”."""
    noun, _, qualifier = name.casefold().partition(",")
    return "".join(map(get_word_key, f"{qualifier} {noun}".split()))


def format_singular_name(name: str) -> str:
    """Return `name` capitalized and in the singular: “Pack of dogs” for “packs of dogs”."""
    noun, _, qualifier = name.partition(", ")
    head, separator, tail = f"{qualifier} {noun}".strip().partition(" of ")
    prefix, space, noun = head.rpartition(" ")
    if (singular := singularize_word(noun.lower())) != noun.lower():
        noun = noun[:1] + singular[1:]
    name = f"{prefix}{space}{noun}{separator}{tail}"
    return name[:1].upper() + name[1:]
