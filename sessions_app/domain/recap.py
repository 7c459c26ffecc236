"""A recap as plain values, which the pages and the Markdown exporter share."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from typing import NamedTuple


class RecapVersion(StrEnum):
    """The values are those of the `version` query parameter."""

    GM = "gm"
    PLAYERS = "players"


class RecapQuery(NamedTuple):
    """Selects part of a crawl: by default, all of the last game session that was played."""

    game_session_number: int | None = None
    is_whole_crawl: bool = False
    page_number: int | None = None


class RecapLine(NamedTuple):
    """In the players' version, `day` and `time` are empty while the clock is hidden."""

    game_session_number: int
    text: str
    day: int | None
    time: str
    is_session_end: bool = False
    detail: str = ""
    is_secret: bool = False
    is_highlighted: bool = False


class RecapChapter(NamedTuple):
    """The lines of one game session."""

    game_session_number: int
    lines: list[RecapLine]

    @property
    def lines_by_day(self) -> list[tuple[int | None, list[RecapLine]]]:
        return [(day, list(lines)) for day, lines in groupby(self.lines, lambda line: line.day)]


@dataclass(frozen=True, kw_only=True)
class Recap:
    """Has no model instance or id, so a players' template can reach no other data through it.

    `lines` is read from the database as it is consumed, once: directly, or through `chapters`.
    """

    crawl_name: str
    campaign_name: str
    version: RecapVersion
    # None for the whole crawl.
    game_session_number: int | None
    latest_game_session_number: int
    lines: Iterator[RecapLine]
    # The summary of each game session's loot, by its number.
    hauls: dict[int, str]
    page_number: int
    has_next_page: bool

    @property
    def subtitle(self) -> str:
        number = self.game_session_number
        scope = f"Game session {number}" if number else "Whole crawl"
        label = "GM’s recap, with secrets" if self.version is RecapVersion.GM else "Players’ recap"
        return f"{self.campaign_name} · {scope} · {label}"

    @cached_property
    def chapters(self) -> list[RecapChapter]:
        groups = groupby(self.lines, lambda line: line.game_session_number)
        return [RecapChapter(number, list(group)) for number, group in groups]
