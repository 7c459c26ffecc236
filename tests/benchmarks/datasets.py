"""Campaigns for the benchmark. Their histories are created by real moves."""

from django.db import transaction

from sessions_app.domain import checks, fights, lifecycle, stretches, timers
from sessions_app.importers.dungeons.generators import read_generator_json
from sessions_app.models import Area, Campaign, Character, Crawl
from sessions_app.services.campaigns import create_campaign
from sessions_app.services.crawl_lifecycle import set_current_crawl, start_crawl
from sessions_app.services.dungeon_imports.saving import save_dungeon_draft
from sessions_app.services.ledger import add_loot
from sessions_app.services.locking import lock_crawl
from sessions_app.services.log_edits import add_note, set_result
from sessions_app.services.moves import apply_move
from sessions_app.services.party_edits import set_activity, set_area
from tests.support import factories
from tests.support.dungeon_files import build_watabou_json

_STRETCHES_PER_GAME_SESSION = 50


def build_rows(row_count, label="kind"):
    """Return `row_count` distinct (low, high, text) tuples whose text contains `label`."""
    return [
        (
            face,
            face,
            f"1d{4 + face % 3 * 2} creatures of the {label} {face} (CR 1/{2 + face % 2 * 2})",
        )
        for face in range(1, row_count + 1)
    ]


def _create_table(owner, row_count):
    return factories.TableFactory(owner=owner, die=f"d{row_count}", rows=build_rows(row_count))


@transaction.atomic
def create_small_crawl():
    """Return a new user's crawl with 4 characters, 10 areas and a table of 10 rows."""
    gm = factories.UserFactory(is_staff=True, is_superuser=True)
    campaign = create_campaign(owner=gm, name="Small")
    factories.CharacterFactory.create_batch(4, campaign=campaign)
    dungeon = factories.DungeonFactory(campaign=campaign, table=_create_table(gm, 10))
    factories.AreaFactory.create_batch(10, dungeon=dungeon)
    factories.PlannedEventFactory(dungeon=dungeon, trigger="The alarm")
    crawl = start_crawl(dungeon=dungeon, name="Crawl")
    set_current_crawl(crawl)
    return crawl


@transaction.atomic
def create_mapped_crawl(*, room_count, visited_count):
    """Return a new user's crawl, `visited_count` stretches and rooms into a public map."""
    gm = factories.UserFactory()
    campaign = create_campaign(owner=gm, name="Mapped")
    factories.CharacterFactory.create_batch(4, campaign=campaign)
    draft = read_generator_json(build_watabou_json(room_count))
    dungeon = save_dungeon_draft(draft, campaign=campaign)
    dungeon.table, dungeon.is_map_public = _create_table(gm, 10), True
    dungeon.save()
    crawl = start_crawl(dungeon=dungeon, name="Crawl")
    with lock_crawl(crawl) as context:
        for key in range(1, visited_count + 1):
            set_area(context, context.party, area_name=str(key))
            apply_move(context, stretches.end_stretch)
            if context.state.is_clock_blocked:
                apply_move(context, checks.avoid_encounter)
    return crawl


@transaction.atomic
def enlarge_crawl(crawl):
    """Grow `crawl` to 12 characters, 300 areas and 2,000 rows, and its owner to 500 campaigns."""
    campaign, dungeon = crawl.campaign, crawl.dungeon
    Character.objects.bulk_create(Character(campaign=campaign, name=f"Ally {n}") for n in range(8))
    Area.objects.bulk_create(Area(dungeon=dungeon, name=f"Cave {n}") for n in range(290))
    dungeon.table = _create_table(campaign.owner, 2000)
    dungeon.night_table = _create_table(campaign.owner, 20)
    dungeon.save()
    for number in range(499):
        other_campaign = Campaign.objects.create(owner=campaign.owner, name=f"Campaign {number}")
        factories.CrawlFactory(dungeon__campaign=other_campaign)


def play_stretches(crawl, stretch_count):
    """Play `stretch_count` stretches of `crawl` with torches, notes, loot, fights and Wrap up."""
    with lock_crawl(Crawl.objects.get(pk=crawl.pk)) as context:
        area_names = list(context.crawl.dungeon.areas.values_list("name", flat=True)[:10])
        for number in range(1, stretch_count + 1):
            if not context.state.timers:
                apply_move(context, lambda builder: timers.add_light(builder, "Torch"))
            if number % 2:
                set_area(context, context.party, area_name=area_names[number % len(area_names)])
                set_activity(context, context.party[:2], activity="Search")
                set_result(context, context.party[0], text=f"{number % 20}: finds a key")
            if number % 4 == 0:
                add_note(
                    context,
                    "A draught",
                    stretch_number=context.state.current_stretch,
                    is_public=number % 8 > 0,
                )
            if number % 5 == 0:
                loot_text = "2d6x10 sp, silver ladle (25 gp), 100 xp"
                add_loot(context, loot_text, stretch_number=context.state.current_stretch)
            apply_move(context, stretches.end_stretch)
            if context.state.is_clock_blocked:
                fight_rules = (fights.start_fight, fights.end_fight)
                for rule in fight_rules if number % 2 else (checks.avoid_encounter,):
                    apply_move(context, rule)
            if (number + 10) % _STRETCHES_PER_GAME_SESSION == 0:
                apply_move(
                    context, lambda builder: lifecycle.end_game_session(builder, "2027-01-01")
                )
