"""Loading the bestiary of an owner and a game system."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache, partial
from operator import attrgetter

from django.db.models import Count, Max, Q, QuerySet

from encounters_app.domain.bestiary import Bestiary, BestiaryEntry, CreatureIndex, Source
from encounters_app.domain.game_systems import BestiaryMode
from encounters_app.models import Creature
lazy from encounters_app.importers.srd import load_srd_index


def get_creature_versions(owner_id: object) -> QuerySet[Creature, tuple[object, ...]]:
    """Return rows that change with any creature of `owner_id` or of the library."""
    creatures = Creature.objects.filter(Q(owner=None) | Q(owner=owner_id))
    versions = creatures.values("owner").annotate(count=Count("pk"), latest=Max("edited_at"))
    return versions.order_by("owner").values_list("owner", "count", "latest")


def load_bestiary(owner_id: int | None, mode: BestiaryMode, version: Hashable = None) -> Bestiary:
    """Return the creatures of `owner_id`, then the library's, then those of the SRDs in `mode`.

    `version` is the tuple of `get_creature_versions(owner_id)`, if the caller has read it.
    """
    if version is None:
        version = tuple(get_creature_versions(owner_id))
    if not version:
        return load_srd_bestiary(mode)
    return _build_bestiary(owner_id, mode, version)


@lru_cache
def load_srd_bestiary(mode: BestiaryMode) -> Bestiary:
    """Return the creatures of the SRDs in `mode`, without a database query."""
    return Bestiary(
        [load_srd_index(edition) for edition in mode.editions], has_srd=bool(mode.editions)
    )


@lru_cache(maxsize=64)
def _build_bestiary(owner_id: int | None, mode: BestiaryMode, version: Hashable) -> Bestiary:
    own_index = _load_index(owner_id, Source.OWN) if owner_id else {}
    library_index = _load_index(None, Source.LIBRARY)
    srd_bestiary = load_srd_bestiary(mode)
    return replace(srd_bestiary, indexes=[own_index, library_index, *srd_bestiary.indexes])


def _load_index(owner_id: int | None, source: Source) -> CreatureIndex:
    return {
        creature.key: BestiaryEntry(
            creature.name,
            source,
            str(creature.pk),
            creature.stat_block_json.get("creature_type", ""),
            creature.stat_block_json.get("challenge_rating", ""),
            partial(attrgetter("stat_block"), creature),
        )
        for creature in Creature.objects.filter(owner=owner_id)
    }
