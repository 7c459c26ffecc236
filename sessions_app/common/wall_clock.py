"""The only source of wall time for real-time lights. Tests replace `get_wall_time`."""

import time


def get_wall_time() -> int:
    """Return the number of whole seconds since the Unix epoch."""
    return int(time.time())
