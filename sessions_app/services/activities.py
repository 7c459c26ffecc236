"""The activities of a new campaign."""

from typing import Any

from sessions_app.domain.rests import WATCH_ACTIVITY
from sessions_app.models import Activity, Campaign

# The values of `Activity` fields, by name.
DEFAULT_ACTIVITIES: dict[str, dict[str, Any]] = {
    "Search": {"shortcut": "s", "roll": "d20 + Perception"},
    WATCH_ACTIVITY: {"shortcut": "w", "roll": "d20 + Perception"},
    "Listen": {"shortcut": "l", "roll": "d20 + Perception"},
    "Explore": {"shortcut": "e"},
    "Pick a lock": {"shortcut": "p", "roll": "d20 + Sleight of Hand", "is_carried_over": False},
    "Scout ahead": {"shortcut": "a", "roll": "d20 + Stealth"},
    "Disarm a trap": {"shortcut": "d", "roll": "d20 + Sleight of Hand", "is_carried_over": False},
    "Force a way": {
        "shortcut": "f",
        "roll": "d20 + Athletics",
        "is_carried_over": False,
        "is_noisy": True,
    },
    "Study": {"shortcut": "u", "roll": "d20 + Investigation"},
    "Map": {"shortcut": "m"},
    "Cast a ritual": {"shortcut": "r", "is_carried_over": False},
    "Tend wounds": {"shortcut": "t", "roll": "d20 + Medicine", "is_carried_over": False},
    "Loot": {"shortcut": "o", "is_carried_over": False},
    "Talk": {"shortcut": "k"},
    "Help": {"shortcut": "h"},
    "Rest": {"shortcut": "z"},
}


def create_default_activities(campaign: Campaign) -> None:
    """Insert `DEFAULT_ACTIVITIES` into `campaign`."""
    Activity.objects.bulk_create(
        Activity(campaign=campaign, name=name, **values)
        for name, values in DEFAULT_ACTIVITIES.items()
    )
