"""The values that the dashboard's templates derive from a fight's combatants."""

from collections import defaultdict
from functools import lru_cache

from django.template.loader import render_to_string
from markupsafe import Markup

from encounters_app.domain.game_systems import InitiativeMode
from sessions_app.domain.combat import turns
from sessions_app.domain.combat.rolls import MoraleTrigger, get_morale_trigger
from sessions_app.domain.combat.roster import list_absent_members
from sessions_app.domain.combat.state import Combat, Combatant, Condition, FoeGroup
from sessions_app.domain.context import PartyMember, Visibility
from sessions_app.selectors.combat import find_stat_block
from sessions_app.selectors.crawl_context import CrawlContext


class CombatPresenter:
    """Presents `combat`, which is that of `context`, to the GM."""

    def __init__(self, context: CrawlContext, combat: Combat) -> None:
        self.context, self.combat = context, combat
        self.has_initiative = combat.initiative_mode is not InitiativeMode.NONE
        self.turn_label = turns.get_turn_label(combat, combat.turn)
        self._groups = combat.groups_by_number
        self._visibilities = {
            foe.key: context.get_visibility(foe.subject, False) for foe in combat.foes
        }
        conditions = defaultdict(list)
        for condition in combat.conditions:
            conditions[condition.bearer_key].append(condition)
        self._conditions = {key: tuple(items) for key, items in conditions.items()}
        self.shared_conditions = self._conditions.get("", ())

    @property
    def next_turn_label(self) -> str:
        """The name of whoever is next, or an empty string if a roll has yet to decide that."""
        later_turns = turns.list_later_turns(self.combat)
        if self.combat.initiative_mode is InitiativeMode.INDIVIDUAL:
            later_turns += turns.list_turns(self.combat)
        return turns.get_turn_label(self.combat, turns.find_taken_turn(later_turns))

    @property
    def rows_html(self) -> Markup:
        return Markup("").join(
            _render_row(
                combatant,
                self._groups.get(combatant.group_number),
                self._conditions.get(combatant.key, ()),
                self._visibilities.get(combatant.key),
                self.combat.has_turn(combatant),
                self.has_initiative,
            )
            for combatant in self.combat.combatants
        )

    @property
    def has_hidden_foes(self) -> bool:
        return not all(visibility.is_public for visibility in self._visibilities.values())

    @property
    def are_foes_defeated(self) -> bool:
        """Whether there are foes, and each is down or has fled."""
        foes = self.combat.foes
        return bool(foes) and not any(foe.takes_turns for foe in foes)

    @property
    def total_xp(self) -> int:
        return sum(foe.head_count * self._groups[foe.group_number].xp for foe in self.combat.foes)

    @property
    def morale_trigger(self) -> MoraleTrigger:
        return get_morale_trigger(self.combat, self.context.game_system.morale)

    @property
    def absent_members(self) -> list[PartyMember]:
        return list_absent_members(self.combat, self.context.party)

    @property
    def stat_blocks(self) -> dict[str, Markup]:
        """The HTML of each stat block in the fight, by key."""
        keys = (group.stat_block_key for group in self.combat.groups if group.stat_block_key)
        return {key: _render_stat_block(self.context.crawl_id, key) for key in keys}

    @property
    def current_stat_block_key(self) -> str:
        """The key for the foe whose turn it is, or else for the next foe that has one."""
        combatants = self.combat.combatants
        indexes = (index for index, item in enumerate(combatants) if self.combat.has_turn(item))
        index = next(indexes, 0)
        for combatant in (*combatants[index:], *combatants[:index]):
            group = self._groups.get(combatant.group_number)
            if group and group.stat_block_key and combatant.takes_turns:
                return group.stat_block_key
        return next(iter(self.stat_blocks), "")


@lru_cache(maxsize=2048)
def _render_row(
    combatant: Combatant,
    group: FoeGroup | None,
    conditions: tuple[Condition, ...],
    visibility: Visibility | None,
    has_turn: bool,
    has_initiative: bool,
) -> Markup:
    """A move changes few rows, so the cache keeps its cost nearly independent of their number."""
    template_context = {
        "combatant": combatant,
        "group": group,
        "conditions": conditions,
        "visibility": visibility,
        "has_turn": has_turn,
        "has_initiative": has_initiative,
    }
    return Markup(render_to_string("dashboard/combat/row.html", template_context))


@lru_cache(maxsize=512)
def _render_stat_block(crawl_id: int, key: str) -> Markup:
    template_context = {"creature": find_stat_block(crawl_id, key), "key": key}
    return Markup(render_to_string("dashboard/combat/stat_block.html", template_context))
