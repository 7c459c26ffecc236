"""Keeping revoked access revoked when an older backup is restored."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from crawl_site.database.link_journal import hash_token, read_link_states, record_link_states
from sessions_app.models.campaigns import generate_secret

# An id is reused after a restore, so a user is identified by their id and `date_joined`.
type UserKey = tuple[int, datetime]


@dataclass(frozen=True)
class CampaignAccess:
    name: str
    owner: UserKey
    player_token: str
    is_link_enabled: bool
    co_gms: set[UserKey]
    crawl_seeds: set[str]


@dataclass(frozen=True)
class AccessState:
    """Who may reach what in one database. It is empty for a new or corrupt database."""

    campaigns: dict[int, CampaignAccess] = field(default_factory=dict)
    # The values are `password` and `is_active`.
    users: dict[UserKey, tuple[str, bool]] = field(default_factory=dict)
    # The creator of each invitation, by token.
    inviters: dict[str, UserKey] = field(default_factory=dict)


def read_access_state(alias: str) -> AccessState:
    """Return the state of the fully migrated database `alias`."""
    user_rows = _query_rows("crawl_site.User", alias).values_list(
        "pk", "date_joined", "password", "is_active"
    )
    user_keys = {row[0]: row[:2] for row in user_rows}
    seeds, co_gms = defaultdict(set), defaultdict(set)
    for pk, seed in _query_rows("sessions_app.Crawl", alias).values_list("campaign", "seed"):
        seeds[pk].add(seed)
    campaigns = _query_rows("sessions_app.Campaign", alias)
    for pk, user_id in campaigns.filter(co_gms__isnull=False).values_list("pk", "co_gms"):
        co_gms[pk].add(user_keys[user_id])
    invitations = _query_rows("crawl_site.Invitation", alias).exclude(created_by=None)
    rows = campaigns.values_list("pk", "name", "owner", "player_token", "is_link_enabled")
    return AccessState(
        campaigns={
            pk: CampaignAccess(name, user_keys[owner_id], token, is_enabled, co_gms[pk], seeds[pk])
            for pk, name, owner_id, token, is_enabled in rows
        },
        users={row[:2]: row[2:] for row in user_rows},
        inviters={
            token: user_keys[user_id]
            for token, user_id in invitations.values_list("token", "created_by")
        },
    )


def apply_revocations(current: AccessState, alias: str) -> None:
    """Remove from the database `alias`, a copy of a backup, the access that has since ended.

    Args:
        current: The state of the database that the backup replaces.
        alias: The fully migrated copy.
    """
    restored = read_access_state(alias)
    _query_rows("sessions.Session", alias).delete()
    for key in restored.users.keys() & current.users.keys():
        password, is_active = current.users[key]
        _query_rows("crawl_site.User", alias).filter(pk=key[0]).update(
            password=password, is_active=is_active and restored.users[key][1]
        )
    # The access state of a trashed campaign is serialized, so all of it is treated as revoked.
    _query_rows("sessions_app.TrashItem", alias).filter(kind="campaign").update(needs_new_link=True)
    _query_rows("sessions_app.TrashItem_co_gms", alias).delete()
    successors = {
        pk: successor
        for pk, campaign in restored.campaigns.items()
        if (successor := current.campaigns.get(pk)) and _is_same_campaign(campaign, successor)
    }
    states = _update_link_journal(current, restored, successors)
    revoked_tokens = [token for token in restored.inviters if hash_token(token) in states]
    _query_rows("crawl_site.Invitation", alias).filter(token__in=revoked_tokens).delete()
    for pk, campaign in restored.campaigns.items():
        queryset = _query_rows("sessions_app.Campaign", alias).filter(pk=pk)
        queryset.update(**_build_link_values(campaign, successors.get(pk), states))
        if pk in successors:
            removed_ids = [key[0] for key in campaign.co_gms - successors[pk].co_gms]
            memberships = _query_rows("sessions_app.Campaign_co_gms", alias)
            memberships.filter(campaign=pk, user__in=removed_ids).delete()


def _is_same_campaign(restored: CampaignAccess, current: CampaignAccess) -> bool:
    """Both have the same id, which an earlier restore may have freed for another campaign."""
    return restored.owner == current.owner and (
        restored.name == current.name or bool(restored.crawl_seeds & current.crawl_seeds)
    )


def _update_link_journal(
    current: AccessState, restored: AccessState, successors: dict[int, CampaignAccess]
) -> dict[str, str]:
    """Record the changes that the journal lacks, and return every state by `hash_token` key.

    It lacks those made by version 0.1 or on another host.
    """
    states = {restored.campaigns[pk].player_token: "replaced" for pk in successors}
    for campaign in current.campaigns.values():
        states[campaign.player_token] = "on" if campaign.is_link_enabled else "off"
    # If it has an account in common with the backup, a missing invitation was used or withdrawn.
    if current.users.keys() & restored.users.keys():
        states |= dict.fromkeys(restored.inviters.keys() - current.inviters.keys(), "revoked")
    record_link_states(states)
    return read_link_states() | {hash_token(token): state for token, state in states.items()}


def _build_link_values(
    campaign: CampaignAccess, successor: CampaignAccess | None, states: dict[str, str]
) -> dict[str, Any]:
    token = campaign.player_token
    if states.get(hash_token(token)) == "replaced":
        # A shared seed proves that the holders of the successor's link are this campaign's players.
        if successor and campaign.crawl_seeds & successor.crawl_seeds:
            token = successor.player_token
        else:
            token = generate_secret()
    is_enabled = campaign.is_link_enabled and states.get(hash_token(token)) != "off"
    return {"player_token": token, "is_link_enabled": is_enabled}


def _query_rows(model_label: str, alias: str) -> QuerySet[Any]:
    queryset: QuerySet[Any] = apps.get_model(model_label)._base_manager.using(alias)
    return queryset
