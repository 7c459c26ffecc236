"""An area's key, such as `12`, `4a` or `B3`, and the title that it forms with the name."""

import re

MAX_KEY_LENGTH = 12
KEY_PATTERN = r"[A-Za-z]{0,2}[0-9]{1,4}[A-Za-z]?"

_KEYED_TITLE = re.compile(rf"({KEY_PATTERN})\. (\S.*)")


def format_area_title(key: str, name: str) -> str:
    """Return the text that displays an area with `key` and `name`, such as “12. Well”."""
    return f"{key}. {name}" if key else name


def split_area_title(title: str) -> tuple[str, str]:
    """Return the key and the name that `format_area_title` would join into `title`."""
    match = _KEYED_TITLE.fullmatch(title)
    return (match[1], match[2]) if match else ("", title)


def get_key_order(key: str) -> list[tuple[int, str]]:
    """Return a sort key by which `key` orders naturally: 2, 4, 4a, 12, A1."""
    parts = re.findall(r"([0-9]{1,9})|([^0-9]+)", key.casefold())
    return [(int(digits), "") if digits else (10**9, letters) for digits, letters in parts]
