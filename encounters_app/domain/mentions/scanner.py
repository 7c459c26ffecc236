"""Finds the mentions in a text. When unsure, it finds none."""

import re
from copy import replace
from dataclasses import dataclass, field
from enum import Enum, auto

from encounters_app.common.text import collapse_whitespace
from encounters_app.domain import number_roles
from encounters_app.domain.creature_names import singularize_word
from encounters_app.domain.mentions import Mention, vocabulary
from encounters_app.domain.mentions.phrases import Phrase, read_phrase
from encounters_app.domain.mentions.tokens import Kind, Token, split_tokens

MAX_MENTIONS = 30
_COUNT_KINDS = (Kind.DICE, Kind.NUMBER, Kind.ARTICLE)
_RATING = r"\((?:cr\b[^()]*|[\d/]+ ?cr)\)"
_RATING_SUFFIX = re.compile(rf"[\s*_]*+(?:{_RATING}|[,(]?\s?cr\b)", re.I)
# The text between a name and a count that follows it, and the text after that count.
_COUNT_PREFIX = re.compile(
    rf"[\s*_]*+(?:{_RATING}\s*+)?(?P<delimiter>[(\[:,–—-]?\s*+"
    r"(?:(?:no\.?|number|#)\s?(?:appearing|app\.?|enc\.?)?:?\s*+)?(?:[x×]\s?)?)[*_]*+",
    re.I,
)
_COUNT_SUFFIX = re.compile(r"[*_]*+\s*+(?:[()\],;:.–—-]|$|(?:and|or|appearing|with|led)\b)", re.I)
_NAME_ONLY_SUFFIX = re.compile(r"[\s*_.!]*+(?:$|\(|and\b)")
_FULL_NAME = re.compile(r"[^\W\d_]++(?:[ '’-][^\W\d_]++){0,5}")


class _Position(Enum):
    """What precedes a phrase."""

    SUBJECT = auto()
    LEADER = auto()
    COMPANION = auto()
    INTRODUCED = auto()
    # A phrase here needs a number or dice.
    OTHER = auto()
    EXCLUDED = auto()


def find_mentions(text: str) -> tuple[Mention, ...]:
    """Return the mentions in `text`, in order, and at most `MAX_MENTIONS` of them."""
    scanner, index = _Scanner(text, split_tokens(text)), 0
    while index < len(scanner.tokens) and len(scanner.mentions) < MAX_MENTIONS:
        stop = scanner.read_from(index)
        scanner.track_context(index, stop)
        index = stop
    return tuple(scanner.mentions)


@dataclass
class _Scanner:
    text: str
    tokens: list[Token]
    mentions: list[Mention] = field(default_factory=list)
    # Whether the sentence so far is about images, traces or remains.
    is_depiction: bool = False
    is_last_excluded: bool = False

    def read_from(self, index: int) -> int:
        """Add the mention or the stat line at `index`, if any, and return the next index."""
        token = self.tokens[index]
        if token.kind is Kind.STAT_LINE:
            self._attach_stat_line(token)
        if token.kind is not Kind.WORD and token.kind not in _COUNT_KINDS:
            return index + 1
        position = self._classify_position(index)
        count, start = self._read_count(index)
        if start == index and position in (_Position.OTHER, _Position.EXCLUDED):
            return index + 1
        if not (phrase := read_phrase(self.tokens, start, count, self.text)):
            return max(start, index + 1)
        stop = phrase.stop
        if (not count or count.kind is Kind.ARTICLE) and (found := self._find_count_after(phrase)):
            count, stop = self.tokens[found], found + 1
        self.is_last_excluded = not self._is_present(phrase, count, position, token, stop)
        if not self.is_last_excluded:
            self._add_mention(phrase, count, position, stop)
        return stop

    def track_context(self, start: int, stop: int) -> None:
        """Update `is_depiction` for the tokens from `start` to `stop`."""
        for index, token in enumerate(self.tokens[start:stop], start):
            if token.kind is Kind.WORD:
                # In “bone devil” the noun only qualifies a name.
                is_qualifier = token.value in ("bone", "skull", "dream") and index + 1 < stop
                is_depicting = singularize_word(token.value) in vocabulary.DEPICTING_NOUNS
                self.is_depiction |= is_depicting and not is_qualifier
            elif token.value in (".", "!", "?", ";"):
                self.is_depiction = self.is_last_excluded = False

    def _classify_position(self, index: int) -> _Position:
        previous = self.tokens[index - 1]
        word, earlier = previous.value, self.tokens[index - 2].value if index > 1 else ""
        if previous.kind is Kind.PUNCTUATION:
            return _Position.EXCLUDED if word == "/" else _Position.SUBJECT
        if word in vocabulary.JOINERS:
            return _Position.OTHER if self.is_last_excluded else _Position.SUBJECT
        if word == "by" and earlier in vocabulary.LEADER_VERBS:
            return _Position.LEADER
        if word in vocabulary.COMPANION_WORDS or (earlier, word) == ("mounted", "on"):
            return _Position.COMPANION
        if word == "of":
            noun = singularize_word(earlier)
            if noun in vocabulary.COLLECTIVE_NOUNS or noun in vocabulary.COUNTED_CONTAINERS:
                return _Position.OTHER
        if word == "of" or word in vocabulary.NEGATING_WORDS:
            return _Position.EXCLUDED
        if word in vocabulary.INTRODUCING_VERBS and self.tokens[index].kind in _COUNT_KINDS:
            return _Position.INTRODUCED
        return _Position.OTHER

    def _read_count(self, index: int) -> tuple[Token | None, int]:
        """Return the count at `index`, if there is one, and the index at which the name starts."""
        token = self.tokens[index]
        if token.kind is Kind.WORD:
            return None, index + (token.value in vocabulary.DETERMINERS)
        following = self.tokens[index + 1]
        is_bracketed = following.value == ")" and self.tokens[index - 1].value == "("
        is_bracketed = is_bracketed and self.tokens[index - 2].kind is not Kind.WORD
        return token, index + 1 + (following.kind is Kind.TIMES or is_bracketed)

    def _find_count_after(self, phrase: Phrase) -> int | None:
        """Return the index of the count in “Wolves (1d6)” or “Wolf x2”, or None."""
        prefix = _COUNT_PREFIX.match(self.text, self.tokens[phrase.stop - 1].end)
        for index, token in enumerate(self.tokens[phrase.stop : phrase.stop + 14], phrase.stop):
            if prefix and token.start == prefix.end() and _COUNT_SUFFIX.match(self.text, token.end):
                delimiter = prefix["delimiter"].strip()
                if number_roles.is_measurement(self.text, token.start, token.end) and (
                    phrase.start or not phrase.is_plural
                ):
                    return None
                # A bare number after one creature is more often a page or a label.
                is_marked = bool(delimiter) and (phrase.is_plural or len(token.value) < 3)
                if token.kind is Kind.DICE or (token.kind is Kind.NUMBER and is_marked):
                    return index
        return None

    def _is_present(
        self, phrase: Phrase, count: Token | None, position: _Position, first: Token, stop: int
    ) -> bool:
        text, end = self.text, self.tokens[stop - 1].end
        is_counted = bool(count and count.kind is not Kind.ARTICLE)
        if position is _Position.EXCLUDED or (position is _Position.OTHER and not is_counted):
            return False
        if count and is_counted and count.start < self.tokens[phrase.start].start:
            if number_roles.has_label(text, count.start) or count.value == "0":
                return False
            if number_roles.is_measurement(text, count.start, count.end):
                return False
        if vocabulary.ABSENCE_SUFFIX.match(text, end):
            return False
        if (count and count.kind is Kind.DICE) or self._has_statistics(stop):
            return True
        if self.is_depiction and position is not _Position.LEADER:
            return False
        follower = self.tokens[stop].value
        if follower in vocabulary.PAST_VERBS or vocabulary.DISTANCE_SUFFIX.match(text, end):
            return False
        if phrase.head in vocabulary.AMBIGUOUS_KEYS:
            self._drop_ambiguous_key(phrase, is_counted=is_counted, stop=stop)
        if is_counted:
            return True
        if singularize_word(follower) in vocabulary.SOUND_VERBS:
            return False
        if phrase.is_plural and follower.endswith("ed") and follower not in vocabulary.STATE_WORDS:
            return False
        # “The goblins” refers to creatures that may be anywhere, or that were named before.
        is_repeated = any(set(phrase.keys) & set(mention.keys) for mention in self.mentions)
        return not (is_repeated and not count) and not (phrase.is_plural and first.value == "the")

    def _has_statistics(self, stop: int) -> bool:
        """Return whether a stat line or a challenge rating follows the token before `stop`."""
        if _RATING_SUFFIX.match(self.text, self.tokens[stop - 1].end):
            return True
        following = (item for item in self.tokens[stop : stop + 3] if item.kind != Kind.PUNCTUATION)
        return next(following, self.tokens[-1]).kind is Kind.STAT_LINE

    def _drop_ambiguous_key(self, phrase: Phrase, *, is_counted: bool, stop: int) -> None:
        verb = singularize_word(self.tokens[stop].value)
        is_alone = _NAME_ONLY_SUFFIX.match(self.text, self.tokens[stop - 1].end)
        if is_counted:
            is_creature = verb not in vocabulary.INERT_VERBS and verb != "of"
        else:
            is_first = self.tokens[max(phrase.start - 2, 0)].start == self.tokens[0].start
            is_listed = is_first or self.tokens[phrase.start - 2].value in ("and", "by")
            is_creature = verb in vocabulary.HOSTILE_VERBS or bool(is_alone and is_listed)
        if not is_creature:
            phrase.keys = [key for key in phrase.keys if key not in vocabulary.AMBIGUOUS_KEYS]

    def _add_mention(
        self, phrase: Phrase, count: Token | None, position: _Position, stop: int
    ) -> None:
        start, end = self.tokens[phrase.start].start, self.tokens[phrase.stop - 1].end
        name = collapse_whitespace(re.sub(r"[*_`]", "", self.text[start:end]))
        is_counted = bool(count and count.kind is not Kind.ARTICLE)
        is_object = phrase.head in vocabulary.OBJECT_NOUNS or phrase.head in vocabulary.SIGN_NOUNS
        if self._has_statistics(stop):
            is_certain = phrase.head not in vocabulary.OBJECT_NOUNS
        elif is_object or not phrase.keys or position is _Position.OTHER:
            is_certain = not is_object and self.tokens[phrase.start - 2].value == "of"
        elif position is _Position.LEADER or phrase.head in vocabulary.LEADER_NOUNS:
            is_certain = True
        else:
            # In “Ogre, boulder (2d6)” the dice are more likely damage than a count.
            if count and count.start > start and self.mentions and not phrase.is_plural:
                is_counted = False
            is_proper_name = not self.mentions and " " in name and name.istitle()
            is_certain = (is_counted and position is not _Position.COMPANION) or (
                is_proper_name and self.tokens[stop].value == "and"
            )
        self.mentions.append(
            Mention(
                name,
                start,
                tuple(dict.fromkeys(phrase.keys)),
                count.value if count else "1",
                (count.start, count.end) if count else (start, start),
                is_certain=is_certain,
                is_dependent=position is _Position.COMPANION and not is_counted,
            )
        )

    def _attach_stat_line(self, token: Token) -> None:
        """Give the stat line `token` to the nearest phrase that can be its creature."""
        for index, mention in reversed(list(enumerate(self.mentions))):
            is_object = (
                singularize_word(mention.name.split()[-1].lower()) in vocabulary.OBJECT_NOUNS
            )
            if mention.stat_line or (is_object and not mention.is_dependent):
                return
            is_equipment = self.text[: mention.count_span[0]].rstrip().endswith("with")
            if not is_equipment and (mention.is_certain or index == 0):
                self.mentions[index] = replace(
                    mention,
                    name=self._find_full_name(mention.start, token.start) or mention.name,
                    stat_line=self.text[token.start : token.end],
                    is_dependent=False,
                )
                return

    def _find_full_name(self, start: int, end: int) -> str:
        """Return `text[start:end]` if it is one name, such as “Devil of the wastes”, or else “”."""
        name = self.text[start:end].strip(" *_:,.-–—")
        words = {*name.lower().split()} - {"of"}
        is_name = _FULL_NAME.fullmatch(name) and not words & vocabulary.FUNCTION_WORDS
        return name if is_name and words.isdisjoint(("a", "an")) else ""
