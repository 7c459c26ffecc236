"""Campaign files in memory."""

import gzip
import hashlib
import json
from io import BytesIO

from sessions_app.services.archive.exporting import export_campaign
from sessions_app.services.archive.importing import import_campaign


def export_bytes(campaign):
    """Return the file of `campaign`."""
    export_campaign(campaign.pk, output := BytesIO())
    return output.getvalue()


def import_bytes(content, owner, **options):
    """Import `content` as "saved.stretchkeeper" for `owner`, and return the campaign."""
    source = BytesIO(content)
    return import_campaign(source, filename="saved.stretchkeeper", owner_id=owner.pk, **options)[0]


def parse_file(content):
    """Return the rows in `content` by model label."""
    sections = {}
    for value in map(json.loads, gzip.decompress(content).splitlines()[1:-1]):
        if isinstance(value, list):
            rows = sections[value[0]] = []
        else:
            rows.append(value)
    return sections


def export_rows(campaign):
    """Return the exported rows of `campaign` by model label."""
    return parse_file(export_bytes(campaign))


def build_file(sections, version=1):
    """Return a file with a valid checksum that contains `sections`."""
    values = [{"format": "stretchkeeper", "version": version}]
    for label, rows in sections.items():
        values += [[label], *rows]
    body = b"".join(json.dumps(value).encode() + b"\n" for value in values)
    return gzip.compress(body + f'["sha256","{hashlib.sha256(body).hexdigest()}"]\n'.encode())
