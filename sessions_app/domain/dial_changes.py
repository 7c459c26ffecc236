"""The rule that changes the dials during play."""

from collections.abc import Mapping
from copy import replace
from typing import Any

from sessions_app.domain.dials import DIAL_LABELS, EXTRA_ROLL_LABELS, MODE_LABELS, PRESETS, Dials
from sessions_app.domain.log import LogKind
from sessions_app.domain.moves import MoveBuilder

_VALUE_LABELS: dict[str, Mapping[Any, str]] = {
    "mode": MODE_LABELS,
    "preset": {name: preset.label for name, preset in PRESETS.items()},
    **DIAL_LABELS,
}


def change_dials(builder: MoveBuilder, **changes: Any) -> None:
    """Set the fields of `Dials` in `changes`, and log those whose value differs."""
    old_dials = builder.state.dials
    new_dials = replace(old_dials, **changes)
    builder.update_state(dials=new_dials)
    changed_names = [name for name, value in changes.items() if value != getattr(old_dials, name)]
    if changed_names:
        descriptions = dict.fromkeys(_format_dial(new_dials, name) for name in changed_names)
        builder.add_log_record(LogKind.SETTING, "; ".join(descriptions))


def _format_dial(dials: Dials, name: str) -> str:
    value = getattr(dials, name)
    if name in _VALUE_LABELS:
        return f"{name.capitalize()}: {_VALUE_LABELS[name][value]}"
    if name in EXTRA_ROLL_LABELS:
        return f"{EXTRA_ROLL_LABELS[name]} rolls: {'on' if value else 'off'}"
    if name == "has_alert":
        return f"Alert: {'on' if value else 'off'}"
    if name == "haunt_chance":
        return f"An encounter follows paranormal activity: {value} in 6"
    return f"Custom check: {replace(dials, preset='custom').check_rule}"
