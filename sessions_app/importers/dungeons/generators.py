"""Recognition of a dungeon generator's JSON by its fields."""

import msgspec

from encounters_app.common.errors import InputError
from sessions_app.importers.dungeons.donjon import DonjonFile, read_donjon
from sessions_app.importers.dungeons.drafts import DungeonDraft
from sessions_app.importers.dungeons.watabou import WatabouFile, read_watabou


def read_generator_json(text: str) -> DungeonDraft:
    """Return the Watabou or donjon dungeon in `text`, or raise `InputError` with the cause."""
    try:
        document = msgspec.json.decode(text)
        keys = document.keys() if isinstance(document, dict) else set()
        if "rects" in keys:
            return read_watabou(msgspec.convert(document, WatabouFile, strict=False))
        if keys >= {"cells", "rooms"}:
            return read_donjon(msgspec.convert(document, DonjonFile, strict=False))
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise InputError(f"This dungeon’s JSON is damaged: {error}.") from error
    raise InputError("This JSON has no rooms. Export it from Watabou’s One Page Dungeon or donjon.")
