"""Every creature look-up that depends on the user. An inaccessible creature is a 404."""

from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from encounters_app.domain.bestiary import Bestiary, BestiaryEntry
from encounters_app.domain.game_systems import BESTIARY_LABELS, FIFTH_2024, BestiaryMode
from encounters_app.models import Creature, EncounterTable
from encounters_app.selectors.access import get_owned_table, get_readable_table
from encounters_app.selectors.bestiary import load_bestiary


def can_edit_library(request: HttpRequest) -> bool:
    """Return whether `request.user` is an admin or a table editor."""
    return request.user.has_perm("encounters_app.change_creature")


def get_editable_creature(request: HttpRequest, pk: int) -> Creature:
    """Return creature `pk` if `request.user` owns it or may edit the library that has it."""
    # An anonymous user's `pk` is None, which would match the library.
    owners = Q(owner=request.user.pk or 0)
    return get_object_or_404(
        Creature, owners | Q(owner=None) if can_edit_library(request) else owners, pk=pk
    )


def get_correctable_table(request: HttpRequest, pk: int) -> EncounterTable:
    """Return table `pk` if `request.user` may correct its matches."""
    return (get_readable_table if can_edit_library(request) else get_owned_table)(request, pk)


def list_readable_entries(request: HttpRequest) -> list[BestiaryEntry]:
    """Return the creatures of `request.user`, the library and both SRDs, with repeated names."""
    bestiary = load_bestiary(request.user.pk, FIFTH_2024.bestiary)
    return [entry for index in bestiary.indexes for entry in index.values()]


def get_readable_entry(request: HttpRequest, source: str, identifier: str) -> BestiaryEntry:
    """Return the creature `identifier` of the source whose slug is `source`."""
    for entry in list_readable_entries(request):
        if entry.identifier == identifier and entry.source.slug == source:
            return entry
    raise Http404


def get_bestiary_mode(request: HttpRequest, table: EncounterTable | None = None) -> BestiaryMode:
    """Return the mode in the query, or that of the user's newest campaign, preferring `table`'s."""
    if (value := request.GET.get("bestiary", "")) in BESTIARY_LABELS:
        return BestiaryMode(value)
    # This app cannot import campaigns, so it follows the reverse relation.
    user: Any = request.user
    campaigns = user.campaigns.order_by("pk")
    campaign = (table and campaigns.filter(dungeons__table=table).last()) or campaigns.last()
    return (campaign.system if campaign else FIFTH_2024).bestiary


def load_user_bestiary(request: HttpRequest, table: EncounterTable | None = None) -> Bestiary:
    """Return the bestiary of `request.user`, in the mode that `get_bestiary_mode` gives."""
    return load_bestiary(request.user.pk, get_bestiary_mode(request, table))
