"""The phrases of a text that may name creatures that are present.

Finding them needs no bestiary, so a table's mentions are stored when it is saved, and serve every
game system. `Bestiary.match_mentions` then only looks their keys up.
"""

import msgspec


class Mention(msgspec.Struct, frozen=True, array_like=True):
    """A phrase `name`, which starts at index `start` of its text and could be any of `keys`.

    `count` is dice notation or a number, and is written at `count_span`, which may be empty.
    """

    name: str
    start: int
    keys: tuple[str, ...]
    count: str
    count_span: tuple[int, int]
    # Whether the phrase is a group of creatures even if no bestiary has it.
    is_certain: bool = False
    # Whether it counts only in the company of an earlier group, as in “with a wolf”.
    is_dependent: bool = False
    stat_line: str = ""
