"""Runs `crop_image` in a child process of low priority.

In the server, Pillow would hold the GIL for up to 50 ms at a time, compete with moves for a core,
and leave hundreds of megabytes allocated.
"""

import os
import subprocess
import sys
from collections.abc import Sequence

import msgspec

from sessions_app.domain.geometry import Rectangle
from sessions_app.domain.image_cropping import crop_image

_NICENESS = 5


def crop_in_child_process(content: bytes, rectangles: Sequence[Rectangle]) -> bytes:
    """Return `crop_image(content, rectangles)`, or raise `subprocess.CalledProcessError`."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        process_group=0,  # On Ctrl-C, the server finishes the requests that it began.
    ) as process:
        assert process.stdin
        assert process.stdout
        # `communicate` would take the GIL for each 4 KB.
        with process.stdin:
            process.stdin.writelines([msgspec.json.encode(rectangles), b"\n", content])
        output = process.stdout.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return output


def _crop_standard_input() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    rectangles = msgspec.json.decode(sys.stdin.buffer.readline(), type=list[Rectangle])
    sys.stdout.buffer.write(crop_image(sys.stdin.buffer.read(), rectangles))


if __name__ == "__main__":
    _crop_standard_input()
