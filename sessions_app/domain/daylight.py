"""Day and night: when it is daytime, and which imported tables form a day and night pair."""

import re
from collections.abc import Sequence

from sessions_app.domain.clock import MINUTES_PER_DAY

DEFAULT_DAWN_MINUTE = 6 * 60
DEFAULT_DUSK_MINUTE = 18 * 60

_PERIOD_PATTERN = re.compile(r"\b(day|night)(?:[ -]?time|light)?\b", re.IGNORECASE)
# The suffix that makes a new table's name unique.
_COPY_NUMBER_PATTERN = re.compile(r" \([0-9]+\)$")


def is_daytime_minute(minute: int, *, dawn_minute: int, dusk_minute: int) -> bool:
    """Return whether `minute` is from `dawn_minute` until just before `dusk_minute`."""
    return (minute - dawn_minute) % MINUTES_PER_DAY < (dusk_minute - dawn_minute) % MINUTES_PER_DAY


def find_day_night_pair(names: Sequence[str], selected_index: int = 0) -> tuple[int, int] | None:
    """Return the indexes of the day and the night table in `names`, one being `selected_index`.

    Their names differ only in the last “day” or “night”, as “Moor: Day” and “Moor: Night” do.
    """
    keys = list(map(_split_period, names))
    stem, _ = keys[selected_index]
    if (stem, "day") in keys and (stem, "night") in keys:
        pair = keys.index((stem, "day")), keys.index((stem, "night"))
        return pair if selected_index in pair else None
    return None


def _split_period(name: str) -> tuple[str, str]:
    name = _COPY_NUMBER_PATTERN.sub("", name.casefold())
    if not (matches := list(_PERIOD_PATTERN.finditer(name))):
        return name, ""
    return name[: matches[-1].start()] + name[matches[-1].end() :], matches[-1][1]
