"""Saving and deleting stored creatures."""

from collections.abc import Collection
from copy import replace

from django.db import IntegrityError, transaction

from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain import creatures
from encounters_app.domain.creature_names import get_creature_key
from encounters_app.domain.drafts import MAX_NAME_LENGTH
from encounters_app.models.creatures import MAX_CREATURES, Creature
from encounters_app.services.signals import notify_tables_changed


class StaleCreatureError(InputError):
    """The creature was changed or deleted after the submitted version was read."""


def save_creature(
    stat_block: creatures.Creature,
    *,
    owner_id: int | None,
    existing: Creature | None = None,
    version: str = "",
) -> Creature:
    """Store `stat_block` for `owner_id` (None for the library), and return the stored creature.

    It overwrites `existing`, if given, of which the user saw `version`.

    Raises:
        StaleCreatureError: `existing` is deleted or no longer has `version`.
        InputError: The name is invalid or in use, or the owner has `MAX_CREATURES` creatures.
    """
    name = normalize_line(stat_block.name)
    if not get_creature_key(name) or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"Give it a name of at most {MAX_NAME_LENGTH} characters.", "name")
    try:
        with transaction.atomic():
            creature = _lock_creature(existing, version) if existing else _build_creature(owner_id)
            creature.stat_block = replace(stat_block, name=name)
            creature.save()
            # The matches, and so the ratings, of the owner's tables may have changed.
            notify_tables_changed({owner_id})
    except IntegrityError as error:
        prefix = "You already have" if owner_id else "The library already has"
        raise InputError(
            f"{prefix} a creature named “{name}”. Give another name.", "name"
        ) from error
    return creature


def delete_creatures(stored: Collection[Creature]) -> None:
    """Delete the creatures `stored`. Fights keep their copies."""
    Creature.objects.filter(pk__in=[creature.pk for creature in stored]).delete()
    notify_tables_changed({creature.owner_id for creature in stored})


def _build_creature(owner_id: int | None) -> Creature:
    if Creature.objects.filter(owner=owner_id).count() >= MAX_CREATURES:
        raise InputError(f"A bestiary holds at most {MAX_CREATURES:,} creatures.")
    return Creature(owner_id=owner_id)


def _lock_creature(creature: Creature, version: str) -> Creature:
    current = Creature.objects.select_for_update().filter(pk=creature.pk).first()
    if not current or current.version != version:
        raise StaleCreatureError(
            "Not saved: this creature was changed somewhere else since you opened it. "
            "Look at it in another tab, or save again to overwrite that change."
        )
    return current
