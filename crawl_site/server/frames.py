"""Encoding a topic's messages as server-sent events. static/js/stream.js decodes the patches."""

from typing import NamedTuple

from sessions_app.streams import PANEL_SEPARATOR, compute_message_digest

_PREFIX, _SUFFIX = b"data: ", b"\n\n"
_SEPARATOR = PANEL_SEPARATOR.encode()
_UNCHANGED_PANEL = b"="


class Frame(NamedTuple):
    """`whole` encodes the message `digest`. So does `patch`, for a client at `base_digest`."""

    digest: str = ""
    whole: bytes = b""
    base_digest: str | None = None
    patch: bytes = b""


def build_frame(text: str, previous_frame: Frame) -> Frame:
    """Return the frame of `text`, with a patch against `previous_frame` if their panels align."""
    content = text.encode()
    digest = compute_message_digest(content)
    if digest == previous_frame.digest:
        return previous_frame
    data = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\n", b"\n" + _PREFIX)
    whole = _PREFIX + data + _SUFFIX
    panels = data.split(_SEPARATOR)
    previous_panels = previous_frame.whole[len(_PREFIX) : -len(_SUFFIX)].split(_SEPARATOR)
    if len(panels) == 1 or len(panels) != len(previous_panels):
        return Frame(digest, whole)
    patch_data = _SEPARATOR.join(
        _UNCHANGED_PANEL if panel == previous_panel else panel
        for panel, previous_panel in zip(panels, previous_panels, strict=True)
    )
    patch = b"event: patch\n" + _PREFIX + patch_data + _SUFFIX
    return Frame(digest, whole, previous_frame.digest, patch)
