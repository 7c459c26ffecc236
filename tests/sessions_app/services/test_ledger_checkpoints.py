"""The ledger's totals equal a plain sum of its entries, whatever happens after a checkpoint."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from encounters_app.common.errors import InputError
from sessions_app.domain import lifecycle, stretches
from sessions_app.domain.ledger import take_area_loot
from sessions_app.domain.loot import Haul
from sessions_app.models import Campaign, Crawl, LedgerCheckpoint
from sessions_app.selectors.game_sessions import get_game_sessions
from sessions_app.selectors.ledger import get_loot_entries
from sessions_app.selectors.ledger_totals import LedgerTotals
from sessions_app.services import ledger, moves
from sessions_app.services.ledger_checkpoints import save_checkpoints
from sessions_app.services.locking import lock_crawl
from sessions_app.services.log_edits import delete_entry
from sessions_app.services.trash.deletion import move_to_trash
from sessions_app.services.trash.restoring import restore_item
from tests.support.archives import export_bytes, import_bytes
from tests.support.factories import CrawlFactory
from tests.support.moves import load_context

LOOT_TEXTS = (
    *("2d6 pp", "d20 sp", "spent d6 gp", "-d4 gp", "40 xp", "-5 xp"),
    *("cup (d100 gp)", "Cup (d4 pp)", "ring (d100 gp)", "lost cup", "lost CUP", "lost ring (3 gp)"),
)


def end_stretch(context, rng):
    moves.apply_move(context, stretches.end_stretch)


def end_game_session(context, rng):
    moves.apply_move(context, lambda builder: lifecycle.end_game_session(builder, "2027-01-01"))


def take_loot(context, rng):
    source = f"0:{rng.choice(LOOT_TEXTS)}"
    moves.apply_move(
        context, lambda builder: take_area_loot(builder, source, area_id=1, area_name="")
    )


def type_loot(context, rng):
    stretch_number = context.state.current_stretch
    stretch_number = rng.choice([stretch_number, rng.randint(1, stretch_number)])
    ledger.add_loot(context, rng.choice(LOOT_TEXTS), stretch_number=stretch_number)


def change_entry(context, rng):
    for entry in rng.sample(entries := list(get_loot_entries(context)), min(1, len(entries))):
        match rng.randrange(3):
            case 0:
                delete_entry(entry)
            case 1:
                ledger.update_loot(context, entry, text=rng.choice(LOOT_TEXTS), area_name="")
            case 2:
                ledger.set_secret_visibility(context, entry, is_public=not entry.is_public)


def undo_moves(context, rng):
    for _ in range(min(rng.randint(1, 4), context.move_number)):
        moves.undo_move(context)


OPERATION_WEIGHTS = {
    end_stretch: 8,
    end_game_session: 1,
    take_loot: 6,
    type_loot: 3,
    change_entry: 2,
    undo_moves: 2,
    lambda context, _: moves.redo_move(context): 2,
    lambda context, _: moves.restore_course(context): 2,
    lambda context, _: ledger.award_treasure_xp(context, get_game_sessions(context).last_played): 1,
}


def assert_totals_equal_plain_sums(campaign_id):
    campaign = Campaign.objects.get(pk=campaign_id)
    totals, campaign_haul = LedgerTotals(campaign), Haul(campaign.system)
    for crawl in campaign.crawls.order_by("number"):
        crawl_haul = Haul(campaign.system)
        for entry in get_loot_entries(load_context(crawl)):
            crawl_haul.add_loot(entry.loot)
            campaign_haul.add_loot(entry.loot)
        assert replace(totals.get_crawl_haul(crawl.pk), items=[]) == replace(crawl_haul, items=[])
    assert replace(totals.campaign_haul, items=[]) == replace(campaign_haul, items=[])
    return totals


@pytest.mark.parametrize("seed", range(2))
def test_totals_equal_plain_sums_after_any_operations(gm, seed):
    rng = Random(seed)
    first = CrawlFactory(
        dungeon__campaign__owner=gm, dungeon__dials_json={"mode": "ticking"}, seed="a"
    )
    crawls = [first, CrawlFactory(dungeon=first.dungeon, seed="b")]
    campaign_id, checkpoint_use_count = first.campaign_id, 0
    for operation in rng.choices(list(OPERATION_WEIGHTS), OPERATION_WEIGHTS.values(), k=90):
        with suppress(InputError), lock_crawl(rng.choices(crawls, [1, 2])[0]) as context:
            operation(context, rng)
        if rng.random() < 0.05:
            Campaign.objects.update(game_system=rng.choice(["old_school", "other"]))
        totals = assert_totals_equal_plain_sums(campaign_id)
        checkpoint_use_count += any(item.checkpoint for item in totals.ledgers)
        if rng.random() < 0.5:
            save_checkpoints(campaign_id)
    assert checkpoint_use_count > 30

    item = move_to_trash(Crawl.objects.get(pk=first.pk))
    assert not LedgerCheckpoint.objects.filter(crawl=first)
    assert_totals_equal_plain_sums(campaign_id)
    restore_item(item)
    assert_totals_equal_plain_sums(campaign_id)
    copy = import_bytes(export_bytes(first.campaign), gm)
    save_checkpoints(copy.pk)
    copied_haul = assert_totals_equal_plain_sums(copy.pk).campaign_haul
    assert replace(copied_haul, items=[]) == replace(totals.campaign_haul, items=[])
