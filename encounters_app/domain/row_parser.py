"""Parses a row's text into counts of creatures, challenge ratings and links to tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from encounters_app.common.text import DASHES
from encounters_app.domain import number_roles
from encounters_app.domain.dice import MAX_DICE, Dice, try_parse_dice
from encounters_app.domain.difficulty import XP_BY_CR
from encounters_app.domain.number_roles import NUMBER_WORDS, UNITS_PATTERN, NumberRole

_DICE_TERM = r"\d*+d(?:\d++|%)(?:k[hl]\d++)?+(?:\s?[x×*]\s?\d++(?!d))?+"
# A spaced dash before a statistic is punctuation: “Goblins 2d4 - 4 HP”.
_ADDITIONAL_TERMS = (
    rf"(?:(?!\s[{DASHES}]\s\d++\s*{UNITS_PATTERN})"
    rf"\s?(?:\+\s?[{DASHES}]|[{DASHES}+])\s?(?:{_DICE_TERM}|\d++)){{0,{MAX_DICE}}}+"
)
# The lookarounds prevent a partial match of unsupported notation, such as 4d6dl1 or d6/2.
DICE_PATTERN = re.compile(
    rf"(?<![a-wyz0-9/+])(?<!\wx)(?<!\d[{DASHES}*×])(?=[\dd]){_DICE_TERM}{_ADDITIONAL_TERMS}"
    r"(?![a-wyz0-9^]|x\w|[/!<>=.*×]\d|!++[<>=]|!\s+(?-i:[a-z]))",
    re.IGNORECASE,
)
_SUM = rf"(?:{_DICE_TERM}|\d++){_ADDITIONAL_TERMS}"
_FACTOR = rf"(?:\({_SUM}\)|{_SUM})"
# Arithmetic of which `DICE_PATTERN` would match only a part: “1d4 * 1d6”, “1d6 / 2”, “2 + 1d4”.
_EXPRESSION = (
    r"(?=[\d(d])(?<![\w/.+])(?=[\d ()x×*÷/+-]{0,24}d[\d%])(?:"
    rf"{_FACTOR}(?:(?:\s?[x×*÷]\s?|/|\s/\s(?=[2-9](?![\dd])(?!\s*{UNITS_PATTERN}))){_FACTOR})++"
    rf"|(?:(?<!\w\s)|(?<=and\s)|(?<=with\s))\d++\s?\+\s?(?=\d*+d){_SUM}(?![a-z!/*×])"
    r")"
)
# This and `_TOKEN` take 25 ms to compile, so that waits until their first use.
_EXPRESSION_OR_DICE = f"{_EXPRESSION}|{DICE_PATTERN.pattern}"
LINK_PATTERN = re.compile(r"\[\[(?P<target>[^\[\]|]++)(?:\|(?P<label>[^\[\]]*+))?\]\]")
_NUMBER = (
    rf"(?:\d{{1,3}},\d{{3}}|\d{{1,4}}|{'|'.join(sorted(NUMBER_WORDS, key=len, reverse=True))})"
)
_TOKEN = (
    rf"(?P<backtick>`dice:\s?)?{LINK_PATTERN.pattern}(?(backtick)`)"
    r"|`dice:(?P<inline_dice>[^`\[\]]++)`"
    rf"|(?P<dice>{_EXPRESSION_OR_DICE})"
    r"|(?<=\()(?P<leading_cr>\d{1,2}(?:/\d)?|[⅛¼½])\s?CR(?=\))"
    r"|(?<![^\W_])(?:"
    # An average or total rating applies to the whole group, not to each creature.
    r"(?<!avg\.\s)(?<!avg\s)(?<!average\s)(?<!total\s)"
    r"(?:CR|challenge\srating|(?<![a-z]\s)challenge)[\s:*_]*+"
    r"(?P<cr>\d*+\.\d++|\d++(?:\s?[/⁄]\s?\d++)?+|[⅛¼½])"
    rf"|(?<![/.])(?<!\d,)(?P<number>x?(?=\d){_NUMBER}|{_NUMBER})(?=x?(?![^\W_]|[/%'’])))"
)


@dataclass(frozen=True)
class CreatureCount:
    """The number of one creature, each worth `xp`: `dice` if set, otherwise `fixed_count`.

    `source_text` is empty for the implied count of a challenge rating that has no number.
    """

    source_text: str
    dice: Dice | None = None
    fixed_count: int = 1
    is_after_name: bool = False
    xp: int = 0

    @property
    def minimum(self) -> int:
        return max(self.dice.minimum, 0) if self.dice else self.fixed_count


@dataclass(frozen=True)
class Link:
    """A reference to another table, written `[[target]]` or `[[target|label]]`."""

    target: str
    label: str = ""
    # False if the link may qualify the next word, as in “2d4 [[Colour]] goblins”.
    is_standalone: bool = field(default=True, compare=False)

    @property
    def candidate_names(self) -> tuple[str, str]:
        """The table names to look up: `target`, then its last segment as an Obsidian path."""
        return self.target, re.split(r"[#^/]", self.target)[-1].strip() or self.target

    @property
    def display_text(self) -> str:
        return self.label or self.candidate_names[-1]


type RowPart = str | CreatureCount | Link


def parse_row_text(text: str) -> tuple[RowPart, ...]:
    """Return `text` split into plain strings, counts of creatures and links."""
    parser, position = _RowParser(text), 0
    for match in re.finditer(_TOKEN, text, re.IGNORECASE):
        parser.add_text(text[position : match.start()])
        parser.add_token(match)
        position = match.end()
    parser.add_text(text[position:])
    return tuple(part for part in parser.parts if part != "")


def split_at_dice(text: str) -> Iterator[tuple[str, bool]]:
    """Yield the segments of `text`, each with whether it is valid dice notation."""
    position = 0
    for match in re.finditer(_EXPRESSION_OR_DICE, text, re.IGNORECASE):
        if try_parse_dice(match[0]):
            yield text[position : match.start()], False
            yield match[0], True
            position = match.end()
    yield text[position:], False


@dataclass
class _RowParser:
    text: str
    parts: list[RowPart] = field(default_factory=list)
    # The index in `parts` of the count to which the next challenge rating applies.
    unrated_count_index: int | None = None
    # The index in `parts` of a rating without a count, which a later count may replace.
    uncounted_rating_index: int | None = None
    has_leading_rating: bool = False
    last_count_end: int = 0

    def add_text(self, text: str) -> None:
        self.parts.append(text)
        if self.unrated_count_index is not None and number_roles.LEADER_PATTERN.search(text):
            self.unrated_count_index = None
        if self.uncounted_rating_index is not None and number_roles.NEXT_GROUP_PATTERN.search(text):
            self.uncounted_rating_index = None

    def add_token(self, match: re.Match[str]) -> None:
        if match["cr"] or match["leading_cr"]:
            self._add_rating(match)
        elif match["number"]:
            self._add_number(match)
        elif match["dice"]:
            dice = try_parse_dice(match[0])
            role = self._classify_match(match) if dice else NumberRole.OTHER
            self._add_count(CreatureCount(match[0], dice), role, match)
        else:
            self._add_markup(match)

    def _classify_match(self, match: re.Match[str]) -> NumberRole:
        return number_roles.classify_number(
            self.text, *match.span(), last_count_end=self.last_count_end
        )

    def _add_rating(self, match: re.Match[str]) -> None:
        rating = "".join((match["cr"] or match["leading_cr"]).replace("⁄", "/").split())
        if xp := XP_BY_CR.get(f"0{rating}" if rating.startswith(".") else rating):
            index = self.unrated_count_index
            if index is not None and isinstance(count := self.parts[index], CreatureCount):
                self.parts[index] = replace(count, xp=xp)
            else:
                self.uncounted_rating_index = len(self.parts)
                self.has_leading_rating = not self.text[: match.start()].strip("([*_ ")
                self.parts.append(CreatureCount("", xp=xp))
        self.unrated_count_index = None
        self.parts.append(match[0])

    def _add_number(self, match: re.Match[str]) -> None:
        source_text, start = match[0], match.start()
        token = source_text.lower().removeprefix("x").replace(",", "")
        number = int(token) if token.isdecimal() else NUMBER_WORDS.get(token, 1)
        if number == 1 and not token.isdecimal():
            # In “2d4 goblins, the chief's guard (CR 1/4)” the article starts no new group.
            is_appositive = token == "the" and self.text.endswith(", ", 0, start)
            is_count = number_roles.is_group_start(self.text, start) and not is_appositive
        else:
            is_count = not number_roles.has_label(self.text, start)
        role = self._classify_match(match) if is_count else NumberRole.OTHER
        self._add_count(CreatureCount(source_text, None, number), role, match)

    def _add_markup(self, match: re.Match[str]) -> None:
        """Add the content of `[[…]]` or of an inline `dice:` code: dice, a link or plain text."""
        content = (match["inline_dice"] or match["target"]).strip()
        notation = re.sub(r"^/\w++", "", content).partition("#")[0].strip()
        if dice := try_parse_dice(notation):
            # Dice in markup are always rolled, even when they count no creatures.
            role = self._classify_match(match)
            if role is NumberRole.OTHER:
                is_measurement = number_roles.is_measurement(self.text, *match.span())
                role = NumberRole.OBJECT_COUNT if is_measurement else NumberRole.BEFORE_NAME
            self._add_count(CreatureCount(match[0], dice), role, match)
        elif match["target"] and content and not content.startswith("/"):
            is_standalone = number_roles.is_clause_end(self.text, match.end())
            self.parts.append(Link(content, (match["label"] or "").strip(), is_standalone))
        else:
            self.parts.append(notation)

    def _add_count(self, count: CreatureCount, role: NumberRole, match: re.Match[str]) -> None:
        if role in (NumberRole.BEFORE_NAME, NumberRole.AFTER_NAME):
            count = replace(count, is_after_name=role is NumberRole.AFTER_NAME)
            if count.is_after_name:
                self.last_count_end = match.end()
            self.unrated_count_index = len(self.parts)
            # In “Goblins (CR 1/4) (2d4)” and “CR 1/4: 2d4 goblins” the rating precedes its count.
            index = self.uncounted_rating_index
            if index is not None and (count.is_after_name or self.has_leading_rating):
                if isinstance(implied_count := self.parts[index], CreatureCount):
                    count = replace(count, xp=implied_count.xp)
                self.parts[index], self.unrated_count_index = "", None
            self.uncounted_rating_index = None
        self.parts.append(match[0] if role is NumberRole.OTHER else count)
