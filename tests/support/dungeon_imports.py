"""Drives the Import a dungeon box through Django's test client."""

import re

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.models import DungeonImport
from tests.support.dashboard import build_url
from tests.support.dungeon_files import build_image

TABLE = "\n## Wandering monsters\n\n| d2 | Encounter |\n|---|---|\n| 1 | Rats |\n| 2 | Bats |\n"


def get_import_url(dungeon):
    return build_url("import_into_dungeon", dungeon.pk) if dungeon else build_url("import_dungeon")


def submit_preview(client, preview, **fields):
    draft = re.search(r'name="draft" value="([^"]+)"', preview.text)[1]
    return client.post(preview.request["PATH_INFO"], {"draft": draft, **fields})


def import_text(client, text, dungeon=None, **fields):
    preview = client.post(get_import_url(dungeon), {"text": text})
    return submit_preview(client, preview, **{"save": "dungeon", **fields})


def send_image(client, dungeon, content=None, **fields):
    file = SimpleUploadedFile("old_keep.png", content or build_image())
    return client.post(get_import_url(dungeon), {"file": file, **fields})


def read_image_fields(preview):
    page = BeautifulSoup(preview.text, "html.parser")
    fields = page.select("#image-preview :is([type=hidden], [checked])")
    return {field["name"]: field["value"] for field in fields}


def upload_image(client, dungeon, content=None, **fields):
    preview = send_image(client, dungeon, content, **fields)
    return send_image(client, dungeon, content, **read_image_fields(preview) | fields)


def undo_import(client, **fields):
    record = DungeonImport.objects.get()
    url = build_url("undo_dungeon_import", record.dungeon_id)
    return client.post(url, {"import_id": record.pk, **fields}, follow=True)


def undo_import_with_loss(client, expected_text):
    """Assert that undo first asks, with `expected_text`, and then accept that."""
    loss = re.search(r'name="accepted_loss" value="([^"]+)"', undo_import(client).text)[1]
    assert expected_text in loss
    assert "accepted_loss" in undo_import(client, accepted_loss="An older loss").text
    assert "The import was undone" in undo_import(client, accepted_loss=loss).text
