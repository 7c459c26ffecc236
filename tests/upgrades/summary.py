"""The stored data as plain values that do not depend on the schema. The keys are frozen."""

import json

import msgspec

from crawl_site.models import Invitation, User
from encounters_app.models import EncounterTable
from sessions_app.models import Campaign, Crawl
from sessions_app.selectors import log
from sessions_app.selectors.allow_list.timeline import get_timeline
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.ledger_totals import LedgerTotals
from tests.support.archives import export_rows
from tests.support.dashboard import DashboardClient

NEXT_STRETCH_COUNT = 50


def summarize_database():
    campaigns = Campaign.objects.all()
    return {
        "people": sorted(User.objects.values_list("username", flat=True)),
        "tables": {
            f"{table.owner}: {table}": _summarize_table(table.to_table())
            for table in EncounterTable.objects.all()
        },
        "campaigns": [_summarize_campaign(campaign) for campaign in campaigns],
        "settings": {campaign.name: _summarize_settings(campaign) for campaign in campaigns},
        "invitations": [
            _join_values(invitation.token, invitation.note, invitation.role, invitation.created_by)
            for invitation in Invitation.objects.all()
        ],
        "ledgers": {campaign.name: _summarize_ledger(campaign) for campaign in campaigns},
        "rows": {campaign.name: export_rows(campaign) for campaign in campaigns},
        "crawls": {crawl.name: _summarize_rows(crawl) for crawl in Crawl.objects.all()},
    }


def play_next_stretches():
    """Play `NEXT_STRETCH_COUNT` stretches of each unfinished crawl, and return dice and log."""
    return {crawl.name: _play_crawl(crawl) for crawl in Crawl.objects.filter(is_finished=False)}


def _join_values(*values):
    return " | ".join(map(str, values))


def _summarize_table(table):
    return [str(table.die)] + [
        _join_values(row.range_text, row.text, row.rating, row.is_once_only, row.chance, row.sequel)
        for row in table.rows
    ]


def _summarize_settings(campaign):
    return [
        campaign.is_archived,
        campaign.is_link_enabled,
        campaign.has_vague_lights,
        campaign.is_clock_hidden,
        str(campaign.current_crawl),
    ]


def _summarize_ledger(campaign):
    haul = LedgerTotals(campaign).campaign_haul
    return msgspec.to_builtins([haul.coins, haul.xp, haul.item_value, haul.treasure_value])


def _summarize_campaign(campaign):
    return {
        "about": _join_values(
            campaign, campaign.player_token, campaign.owner, *campaign.co_gms.all()
        ),
        "party": [
            _join_values(character, character.level, character.is_present)
            for character in campaign.characters.all()
        ],
        "activities": _join_values(*campaign.activities.all()),
        "dungeons": [_summarize_dungeon(dungeon) for dungeon in campaign.dungeons.all()],
        "crawls": [_summarize_crawl(crawl) for crawl in campaign.crawls.all()],
    }


def _summarize_dungeon(dungeon):
    return [_join_values(dungeon, dungeon.table, dungeon.paranormal_table, dungeon.notes)] + [
        _join_values(area, area.level, area.table, area.notes) for area in dungeon.areas.all()
    ]


def _summarize_crawl(crawl):
    context = CrawlContext(crawl)
    stretch_count = context.completed_stretch_count
    time = context.clock.format_day_and_time(stretch_count)
    timeline = get_timeline(crawl, line_limit=400)
    return {
        "about": _join_values(crawl, time, crawl.head, crawl.last_move_number),
        "next dice": context.create_rng(stretch_count + 1, "check").randrange(10**6),
        "moves": [_summarize_move(move) for move in crawl.moves.order_by("number")],
        "party": [
            _join_values(member.name, member.activity, member.area_name) for member in context.party
        ],
        "coming": [
            _join_values(pending.due_stretch, pending.event.text)
            for pending in context.pending_events
        ],
        "log": [
            _join_values(
                entry.stretch_number,
                entry.full_text,
                entry.is_public,
                entry.public_text,
                [roll.total for roll in entry.rolls],
            )
            for entry in log.get_past_entries(context)
        ],
        "players see": [timer.title for timer in timeline.timers]
        + [line.text for line in timeline.lines],
    }


def _summarize_move(move):
    state = move.state
    return _join_values(
        move.label,
        state.completed_stretch_count,
        state.dials.check_rule,
        state.torch_count,
        [(timer.title, timer.remaining_stretch_count) for timer in state.timers],
        state.encounter and state.encounter.result.text,
        state.fight and [foe.text for foe in state.fight.foes],
        state.rest and state.rest.remaining_stretch_count,
        [member.activity for member in move.party],
    )


def _summarize_rows(crawl):
    return {
        "finished": crawl.is_finished,
        "head": _summarize_state(CrawlContext(crawl).state),
        "stretches": [
            _join_values(stretch.number, stretch.pace, stretch.check_face)
            for stretch in crawl.stretches.order_by("number")
        ],
        "entries": [_summarize_entry(entry) for entry in crawl.log_entries.order_by("id")],
        "overrides": [
            _join_values(override.subject, override.is_public, override.public_text)
            for override in crawl.visibility_overrides.order_by("subject")
        ],
        "states": [
            json.dumps(msgspec.to_builtins([move.state, move.party]), ensure_ascii=False)
            for move in crawl.moves.order_by("number")
        ],
    }


def _summarize_state(state):
    return {
        "counts": [
            state.completed_stretch_count,
            state.dungeon_stretch_count,
            state.stretches_since_check,
            state.stretches_since_rest,
            state.game_session_number,
            state.is_new_game_session,
        ],
        "stock": [state.torch_count, state.flask_count, state.torch_bearer],
        "rolls": dict(state.roll_counts),
        "used rows": list(state.used_row_ids),
        "mode": state.dials.mode.value,
        "difficulty": int(state.dials.difficulty),
    }


def _summarize_entry(entry):
    return _join_values(
        entry.move_number,
        entry.replaced_by_move_number,
        entry.completed_stretch_count,
        entry.stretch_number,
        entry.kind,
        entry.subject,
        entry.full_text,
        entry.detail,
        entry.is_public,
        entry.public_text,
    )


def _play_crawl(crawl):
    dashboard = DashboardClient(crawl)
    start = dashboard.state.completed_stretch_count
    while (state := dashboard.state).completed_stretch_count < start + NEXT_STRETCH_COUNT:
        if state.is_clock_blocked:
            dashboard.perform_action("end_fight" if state.fight else "no_fight")
        else:
            dashboard.perform_action("resume" if state.rest else "end")
    stretches = crawl.stretches.filter(number__gt=start).order_by("number")
    return {
        "faces": _join_values(*stretches.values_list("check_face", flat=True)),
        "log": [
            _join_values(
                entry.stretch_number, entry.kind, entry.text, [roll.faces for roll in entry.rolls]
            )
            for entry in crawl.log_entries.filter(move_number__gt=crawl.head).order_by("id")
        ],
    }
