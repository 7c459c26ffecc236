"""Choosing a campaign's game system. The caller holds `lock_campaign`."""

from encounters_app.common.errors import InputError
from encounters_app.domain.game_systems import GAME_SYSTEMS, OLD_SCHOOL, SHADOWDARK
from sessions_app.domain.dials import Dials
from sessions_app.models import Campaign

_STARTING_DIALS = {
    OLD_SCHOOL.key: Dials(preset="old_school", reaction=True, distance=True, surprise=True),
    SHADOWDARK.key: Dials(preset="shadowdark"),
}


def set_game_system(campaign: Campaign, key: str, **overrides: str) -> None:
    """Make `key` of `GAME_SYSTEMS` the chosen system of `campaign`, or raise `InputError`.

    `overrides` are new values for its `*_mode` fields.
    """
    if key not in GAME_SYSTEMS:
        raise InputError("There is no such game system.")
    values = {"game_system": key, "is_system_chosen": True, **overrides}
    for name, value in values.items():
        setattr(campaign, name, value)
    campaign.save(update_fields=list(values))


def infer_game_system(campaign: Campaign, *, old_dials: Dials, new_dials: Dials) -> None:
    """Set an unchosen system of `campaign` to Old-school if `new_dials` switch to that game."""
    if new_dials.preset == "old_school" != old_dials.preset and not campaign.is_system_chosen:
        set_game_system(campaign, OLD_SCHOOL.key)


def get_starting_dials(campaign: Campaign) -> Dials:
    """Return the dials of a new dungeon in `campaign`."""
    return _STARTING_DIALS.get(campaign.game_system, Dials())
