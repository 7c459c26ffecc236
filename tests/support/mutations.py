"""Seeded corruption of valid inputs. Each function takes a `random.Random`, `rng`."""

import re
from copy import deepcopy

_TOKENS = [
    *'\0\r\t\n"|,;#><[{\\-/(:²٣½İ\ufeff\u2028',
    *("1d0", "0d6", "1/0", "-1", "0", "1e999", "\\ud800"),
    *("9" * 12, "9" * 30, "9" * 5_000, "x" * 3_000, " " * 3_000, "[" * 3_000),
]
_VALUES_BY_TYPE = {
    int: [0, -1, 1, 2, 99, 2**31 - 1, 2**62, -(2**62), 10**30],
    float: [-0.5, 1e308],
    str: ["", " ", "x", "²", "1d0", "9" * 30, "a:b", "<b>", "x" * 3_000],
}
_OTHER_VALUES = [None, True, [], {}, [[]], 1, "x"]


def mutate_bytes(content, rng):
    """Return `content` with a few spans or numbers replaced, deleted or repeated, or truncated."""
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(content))
        end = start + rng.choice([0, 1, 4, 40])
        if rng.random() < 0.4 and (numbers := list(re.finditer(rb"\d+", content))):
            start, end = rng.choice(numbers).span()
        token = rng.choice(_TOKENS).encode()
        replacements = [token, token, token, b"", content[start:end] * 30, rng.randbytes(2)]
        content = content[:start] + rng.choice(replacements) + content[end:]
    return content[: rng.randint(0, len(content))] if rng.random() < 0.1 else content


def list_json_paths(value, path=()):
    """Return the path of every value inside the JSON `value`, as a tuple of keys and indexes."""
    if not isinstance(value, dict | list):
        return []
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [
        item_path
        for key, item in items
        for item_path in [(*path, key), *list_json_paths(item, (*path, key))]
    ]


def mutate_json(value, path, rng):
    """Return a copy of `value` whose item at `path` is deleted or replaced, often by its type."""
    parent = value = deepcopy(value)
    for key in path[:-1]:
        parent = parent[key]
    choice, same_type_values = rng.random(), _VALUES_BY_TYPE.get(type(parent[path[-1]]))
    if choice < 0.75 and same_type_values:
        parent[path[-1]] = rng.choice(same_type_values)
    elif choice < 0.85:
        del parent[path[-1]]
    else:
        parent[path[-1]] = rng.choice(_OTHER_VALUES)
    return value
