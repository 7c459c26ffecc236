"""The ways in which text can be read as a table, and the choice between them by score."""

from collections.abc import Mapping
from enum import StrEnum

# Scores are roughly the share of lines that a reading explains. A smaller lead is ambiguous.
_MIN_CLEAR_LEAD = 0.15


class Reading(StrEnum):
    AUTOMATIC = "automatic"
    LINES = "lines"
    NUMBERED = "numbered"
    COLUMNS = "columns"

    @property
    def label(self) -> str:
        return {"lines": "One row a line", "numbered": "Numbered list"}.get(self, self.title())


def select_reading(scores: Mapping[Reading, float]) -> tuple[Reading, Reading | None]:
    """Return the best reading in `scores`, and the second best if its score is close."""
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return best, second if scores[best] - scores[second] < _MIN_CLEAR_LEAD else None
