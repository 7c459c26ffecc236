"""Builders of small files in the formats of the dungeon generators."""

import io
import json

from PIL import ExifTags, Image

_DONJON_FLAGS = {" ": 0, ".": 4, "+": 1 << 17 | 4, "S": 1 << 20 | 4, ">": 1 << 22 | 4}


def build_donjon_json(rows, **fields):
    """Return donjon's JSON for `rows`: a digit is a room, `.` a corridor, `+`, `S` and `>` are a
    door, a secret door and stairs."""
    cells = [
        [int(symbol) << 6 | 2 if symbol.isdigit() else _DONJON_FLAGS[symbol] for symbol in row]
        for row in rows
    ]
    rooms = [{"id": int(digit)} for digit in sorted(filter(str.isdigit, set("".join(rows))))]
    defaults = {"cells": cells, "rooms": [None, *rooms], "settings": {"name": "Salt Cellar"}}
    return json.dumps(defaults | fields)


def build_watabou_json(room_count=3, *, door_types=(1, 6), **fields):
    """Return One Page Dungeon JSON for rooms in rows of 20, each joined to the one before it."""
    rects, doors, notes = [], [], []
    for index in range(room_count):
        row, column = divmod(index, 20)
        x, y = 4 * (19 - column if row % 2 else column), 4 * row
        rects.append({"x": x, "y": y, "w": 3, "h": 3})
        position = {"x": x + 1.5, "y": y + 1.5}
        notes.append({"text": f"A cask {index + 1}.", "ref": str(index + 1), "pos": position})
        if index:
            step_x, step_y = (0, 1) if not column else (-1, 0) if row % 2 else (1, 0)
            cell = {"x": x + 1 - 2 * step_x, "y": y + 1 - 2 * step_y}
            door_type = door_types[(index - 1) % len(door_types)]
            rects.append(cell | {"w": 1, "h": 1})
            doors.append(cell | {"dir": {"x": step_x, "y": step_y}, "type": door_type})
    defaults = {"title": "Cask Vault", "story": "It leaks.", "rects": rects, "doors": doors}
    return json.dumps(defaults | {"notes": notes} | fields)


def build_room_key(room_count=3, *, name="Cask Vault"):
    """Return a Markdown key of `room_count` rooms, each with a list and a door to the next."""
    rooms = (
        f"### {key}. Store {key}\n\n> Casks stand in {key} rows, and one of them drips.\n\n"
        f"**2 Goblins** sleep here. When disturbed they:\n\n1. shout,\n2. hide.\n\n"
        f"A door leads to area {key + 1}.\n\n"
        for key in range(1, room_count + 1)
    )
    return f"# {name}\n\nIt leaks.\n\n{''.join(rooms)}"


def build_image(width=400, height=300, *, image_format="PNG", orientation=1, color="tan"):
    """Return the bytes of a plain image with the EXIF `orientation`."""
    exif, output = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    Image.new("RGB", (width, height), color).save(output, image_format, exif=exif)
    return output.getvalue()
