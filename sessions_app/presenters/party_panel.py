"""The values of the dashboard's party panel, and what an encounter's card says of the party."""

from functools import cached_property
from typing import NamedTuple

from sessions_app.domain.context import PartyMember
from sessions_app.domain.darkness import Darkness
from sessions_app.domain.state import Encounter
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.darkness import get_darkness
from sessions_app.selectors.party import ActivityOption, get_activities


class FoundMembers(NamedTuple):
    """The senses of the characters whom an encounter finds."""

    passive_perception: int | None
    # The characters who have that passive Perception.
    perceptive_names: list[str]
    dark_names: list[str]
    darkvision_names: list[str]


class PartyPanel:
    """Presents the party of `context`."""

    def __init__(self, context: CrawlContext) -> None:
        self._context = context

    @cached_property
    def activities(self) -> tuple[ActivityOption, ...]:
        return tuple(get_activities(self._context.crawl.campaign_id))

    @property
    def activity_names(self) -> tuple[str, ...]:
        return tuple(activity.name for activity in self.activities)

    @cached_property
    def darkness(self) -> Darkness:
        return get_darkness(self._context, self._context.state.timers)

    @property
    def darkness_labels(self) -> dict[str, str]:
        """The result of `get_darkness_label` by character name."""
        return {member.name: self.get_darkness_label(member) for member in self._context.party}

    def get_darkness_label(self, member: PartyMember) -> str:
        """Return “dark” or “darkvision” if `member` is in the dark, or else an empty string."""
        if member.id not in self.darkness.character_ids:
            return ""
        return "darkvision" if self._context.sheets[member.id].has_darkvision else "dark"

    def get_found_members(self, encounter: Encounter) -> FoundMembers:
        """Return the senses of the party members whom `encounter` finds."""
        names, sheets = encounter.character_names, self._context.sheets
        members = [member for member in self._context.party if not names or member.name in names]
        scores = {member.name: sheets[member.id].passive_perception for member in members}
        best_score = max((score for score in scores.values() if score is not None), default=None)
        labels = {member.name: self.get_darkness_label(member) for member in members}
        return FoundMembers(
            best_score,
            [name for name, score in scores.items() if score == best_score],
            [name for name, label in labels.items() if label],
            [name for name, label in labels.items() if label == "darkvision"],
        )
