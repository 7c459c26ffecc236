"""Reads one noun phrase, and lists the creature keys that it could be."""

from dataclasses import dataclass, field

from encounters_app.domain.creature_names import get_word_key, singularize_word
from encounters_app.domain.mentions import vocabulary
from encounters_app.domain.mentions.tokens import Kind, Token
from encounters_app.domain.mentions.vocabulary import is_benign_modifier

_MAX_WORDS = 9
_MAX_QUALIFIER_WORDS = 3


@dataclass
class Phrase:
    """The name in `tokens[start:stop]`. `keys` has its possible creature keys, longest first."""

    start: int
    stop: int
    keys: list[str] = field(default_factory=list)
    # The singular of the main noun.
    head: str = ""
    is_plural: bool = False


def read_phrase(tokens: list[Token], start: int, count: Token | None, text: str) -> Phrase | None:
    """Return the phrase at index `start` of the `tokens` of `text`, which follows `count`."""
    words = _collect_words(tokens, start)
    following = tokens[start + len(words)]
    if words and text[following.start : following.end] == "One":
        # Part of a title, as in “Orc Chosen One”, and not a count.
        words.append("one")
    stops = [stop for stop in range(1, len(words) + 1) if _can_end_at(words, stop, count)]
    if not stops:
        return None
    head = words[stops[0] - 1]
    phrase = Phrase(start, start + stops[0], [], singularize_word(head), _is_plural(head))
    for stop in reversed(stops):
        phrase.keys += _list_keys(words[:stop])
    if stops[0] == len(words):
        _read_qualifier(phrase, tokens, text)
    return phrase


def _is_plural(word: str) -> bool:
    return singularize_word(word) != word


def _collect_words(tokens: list[Token], start: int) -> list[str]:
    """Return the values from `start` up to the first token that cannot be part of a name."""
    words: list[str] = []
    for index in range(start, min(start + _MAX_WORDS, len(tokens) - 1)):
        token, following = tokens[index], tokens[index + 1]
        if token.kind is Kind.WORD and token.value not in vocabulary.FUNCTION_WORDS:
            is_included = token.value not in vocabulary.DETERMINERS or words[-1:] == ["of"]
        elif following.kind is not Kind.WORD or following.value in vocabulary.FUNCTION_WORDS:
            is_included = False
        elif token.value in (",", "and"):
            # As in “cold, hungry wolves”, but not in “Harpy, hungry” or “a spy and bandits”.
            is_included = _has_only_modifiers(words) and is_benign_modifier(following.value)
            is_included = is_included and tokens[index + 2].kind is Kind.WORD
            is_included = is_included and words[-1] not in vocabulary.MODIFIER_LIKE_NOUNS
        else:
            is_included = token.value == ("of" if words else "riding")
        if not is_included:
            break
        words.append(token.value)
    return words


def _has_only_modifiers(words: list[str]) -> bool:
    return bool(words) and all(word == "," or is_benign_modifier(word) for word in words)


def _can_end_at(words: list[str], stop: int, count: Token | None) -> bool:
    """Return whether `words[:stop]` can be a whole name, given the words that follow it."""
    head, rest = words[stop - 1], words[stop:]
    if head in ("of", "the", ",", "and") or head.endswith(("'s", "’s", "'", "’")):
        return False
    if not rest:
        return True
    follower, noun = rest[0], singularize_word(rest[0])
    if follower == "of":
        return singularize_word(head) not in vocabulary.COLLECTIVE_NOUNS
    if follower in (",", "and"):
        return False
    if _is_plural(head):
        return noun not in vocabulary.SIGN_NOUNS or not _is_plural(follower)
    if is_benign_modifier(head) and head not in vocabulary.MODIFIER_LIKE_NOUNS:
        return False
    if head in vocabulary.KIND_MODIFIERS and head != "giant":
        return False
    if follower.endswith("ing") and follower not in vocabulary.MODIFIER_LIKE_NOUNS:
        nouns = {singularize_word(word) for word in rest[:2]}
        return not nouns & vocabulary.SIGN_NOUNS and not nouns & {"party", "band"}
    if follower.endswith(("ed", "ly")) or follower in vocabulary.STATE_WORDS:
        return len(rest) == 1 or rest[1] == "of" or (head != "giant" and follower.endswith("ly"))
    if count and count.value == "1":
        # After “a” or “one”, a word that ends in s is a verb.
        return _is_plural(follower) and follower.endswith("s")
    if count:
        # An invariant plural before its verb: “3 drow watch”.
        return follower in vocabulary.PRESENT_VERBS and not any(map(_is_plural, rest[:2]))
    is_verb = noun in vocabulary.PRESENT_VERBS and noun not in vocabulary.ROLE_NOUNS
    return is_verb and _is_plural(follower)


def _list_keys(words: list[str]) -> list[str]:
    """Return the keys of `words`, with and without leading modifiers and trailing roles."""
    stems = [get_word_key(word) for word in words]
    stops = [len(words)]
    while stops[-1] > 1 and stems[stops[-1] - 1] in vocabulary.ROLE_NOUNS:
        stops.append(stops[-1] - 1)
    keys, is_resized = [], False
    for start, word in enumerate(words):
        for stop in stops:
            key = "".join(stems[start:stop])
            if key and not (is_resized and key in vocabulary.VERMIN_KEYS):
                keys.append(key)
        if stems[-1] == "swarm" and start < len(words) - 1:
            keys.append(f"swarmof{''.join(stems[start:-1])}")
        is_resized = is_resized or word in vocabulary.SIZE_MODIFIERS
        if not _is_skippable(words, start):
            break
    return keys


def _is_skippable(words: list[str], index: int) -> bool:
    """Return whether the name after `words[index]` is the same creature without that word."""
    word = words[index]
    if word in (",", "and") or word in vocabulary.SIZE_MODIFIERS:
        return True
    if word == "very":
        return words[index + 1 : index + 2] != ["young"]
    if word == "of":
        return singularize_word(words[index - 1]) in vocabulary.COLLECTIVE_NOUNS
    if words[index + 1 : index + 2] == ["of"]:
        return singularize_word(word) in vocabulary.COLLECTIVE_NOUNS
    if word in vocabulary.MODIFIER_LIKE_NOUNS:
        return word in ("human", "elf", "dwarf", "gnome", "halfling", "rogue")
    return is_benign_modifier(word)


def _read_qualifier(phrase: Phrase, tokens: list[Token], text: str) -> None:
    """Extend `phrase` over the second half of an inverted name: “Rat, Giant” or “Rat (giant)”."""
    separator, start = tokens[phrase.stop].value, phrase.stop + 1
    if separator not in (",", "("):
        return
    words = _collect_words(tokens, start)
    if not 0 < len(words) <= _MAX_QUALIFIER_WORDS or tokens[start + len(words)].kind is Kind.WORD:
        return
    if words[0] in ("cr", "challenge", "no", "p", "page", "pg", "mm", "see", "number", "hp"):
        return
    if _is_plural(words[-1]) or not phrase.keys:
        return
    qualifier = "".join(map(get_word_key, words))
    is_capitalized = text[tokens[start].start].isupper()
    is_kind = words[0] in vocabulary.KIND_MODIFIERS or words[0] in vocabulary.SIZE_MODIFIERS
    inverted_key = qualifier + phrase.keys[0]
    if is_kind or (is_capitalized and separator == "," and not _has_only_modifiers(words)):
        phrase.keys = [inverted_key]
        if phrase.head in vocabulary.FAMILY_NOUNS:
            phrase.keys.append(qualifier)
        phrase.stop = start + len(words) + (tokens[start + len(words)].value == ")")
    else:
        phrase.keys.insert(0, inverted_key)
