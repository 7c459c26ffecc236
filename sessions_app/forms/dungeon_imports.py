"""The Import a dungeon box, and its preview. A hidden field holds the unsaved draft."""

from copy import deepcopy
from typing import Any

import msgspec
from django import forms
from django.core import signing
from django.http import QueryDict

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from sessions_app.importers.dungeons import draft_edits
from sessions_app.importers.dungeons.drafts import DungeonDraft
from sessions_app.importers.dungeons.images import (
    MAX_IMAGE_BYTES,
    ImageDraft,
    find_media_type,
    read_image,
)
from sessions_app.importers.dungeons.sources import get_default_name, read_dungeon
from sessions_app.models import Dungeon, Level
from sessions_app.models.campaigns import MAX_NAME_LENGTH

_SIGNING_SALT = "dungeon draft"


class DungeonSourceForm(forms.Form):
    """Parses a pasted text or a file, for `dungeon` if it updates one."""

    text = forms.CharField(required=False, strip=False)
    file = forms.FileField(required=False, allow_empty_file=True)
    level = forms.ModelChoiceField(Level.objects.none(), required=False)
    # Sent by the preview of an image.
    name = forms.CharField(required=False)

    def __init__(self, *args: Any, dungeon: Dungeon | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.warnings: list[str] = []
        if dungeon:
            self.fields["level"] = forms.ModelChoiceField(dungeon.levels.all(), required=False)

    @property
    def image_name(self) -> str:
        """The name of the dungeon or level that an image creates."""
        name = normalize_line(self.cleaned_data["name"])[:MAX_NAME_LENGTH]
        return name or get_default_name(self.cleaned_data["file"].name)

    def read_source(self) -> DungeonDraft | ImageDraft:
        """Return what the file, or else the text, holds. Raise `InputError` if it is invalid."""
        if not self.is_valid():
            raise InputError(" ".join(str(errors[0]) for errors in self.errors.values()))
        file, text, level = (self.cleaned_data[name] for name in ("file", "text", "level"))
        if not (file or text.strip()):
            raise InputError("Paste a room key, or choose a file.")
        content = file.read(MAX_IMAGE_BYTES + 1) if file else b""
        if file and text.strip():
            self.warnings.append("The file was read, and the pasted text was not.")
        if find_media_type(content):
            return read_image(content)
        draft = read_dungeon(content, file.name) if file else read_dungeon(text)
        draft.warnings += self.warnings
        if level and len(draft.level_names) == 1:
            for area in draft.areas:
                area.level = level.name
            names = draft.table_names_by_level
            draft.table_names_by_level = {level.name: names[""]} if "" in names else {}
        return draft


class DungeonPreviewForm:
    """The corrections to `draft`. Renames and splits change it; the marks apply on saving."""

    def __init__(self, draft: DungeonDraft) -> None:
        self.draft = draft
        self.merged_keys: set[str] = set()
        self.omitted_keys: set[str] = set()
        # The keys of the areas whose text is shown expanded.
        self.open_keys: set[str] = set()
        self.has_new_keys = False

    @classmethod
    def load_from_post(cls, data: QueryDict) -> DungeonPreviewForm:
        """Return the form of the draft that was posted in `data`, or raise `InputError`."""
        try:
            fields = signing.loads(data.get("draft", ""), salt=_SIGNING_SALT)
            return cls(msgspec.convert(fields, DungeonDraft))
        except (signing.BadSignature, msgspec.ValidationError) as error:
            raise InputError("This preview has expired. Import the dungeon again.") from error

    @property
    def signed_draft(self) -> str:
        return signing.dumps(msgspec.to_builtins(self.draft), salt=_SIGNING_SALT, compress=True)

    def apply_edits(self, data: QueryDict) -> None:
        """Apply the marks, the names and any split in `data`, then raise its first `InputError`."""
        self.merged_keys, self.omitted_keys = set(data.getlist("merge")), set(data.getlist("omit"))
        self.draft.name = normalize_line(data.get("name", ""))[:MAX_NAME_LENGTH] or self.draft.name
        areas = {area.key: area for area in self.draft.areas}
        errors = []
        for key, area in areas.items():
            old_key, title = area.stored_key, data.get(f"title-{key}", area.title)
            try:
                if title != area.title:
                    draft_edits.rename_area(area, title)
            except InputError as error:
                errors.append(error)
            self.has_new_keys |= area.stored_key != old_key
        if errors:
            raise errors[0]
        line_index, _, key = data.get("split", "").partition(":")
        if key in areas and line_index.isdecimal():
            new_area = draft_edits.split_area(self.draft, areas[key], int(line_index[:9]))
            self.open_keys = {new_area.key}

    def build_final_draft(self) -> DungeonDraft:
        """Return the draft after its merges and omissions, or raise `InputError`."""
        draft = self.draft
        if self.merged_keys or self.omitted_keys:
            draft = deepcopy(draft)
            draft_edits.remove_areas(
                draft, merged_keys=self.merged_keys, omitted_keys=self.omitted_keys
            )
        draft_edits.validate_unique_keys(draft)
        return draft
