"""Sending only the parts of the board's HTML that the browser does not hold.

The browser names its parts by digest and rebuilds the whole text (static/js/patches.js), so the
server keeps nothing per client, and the result does not depend on which parts were held.
"""

import re
from hashlib import blake2b

import msgspec
from django.http import HttpResponse

HELD_PARTS_HEADER = "X-Held-Parts"
# A part ends with a long or empty line, so that inserting an element shifts no other boundary.
_PART_PATTERN = re.compile(rb"(?:.{1,119}+\n)*+.*\n?")
_DIGEST_BYTES = 6


def create_patch_response(html: str, held_digests: list[str], *, status: int) -> HttpResponse:
    """Return `html` as a JSON list of parts: an index into `held_digests`, or `[digest, text]`."""
    indexes = {digest: index for index, digest in enumerate(held_digests)}
    patch: list[int | tuple[str, str]] = []
    for part in _PART_PATTERN.findall(html.encode()):
        digest = blake2b(part, digest_size=_DIGEST_BYTES).hexdigest()
        patch.append(indexes[digest] if digest in indexes else (digest, part.decode()))
    return HttpResponse(msgspec.json.encode(patch), "application/json", status=status)
