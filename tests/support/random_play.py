"""A stored crawl on which every move from `strategies` can have an effect."""

from encounters_app.common.errors import InputError
from sessions_app.domain.dials import Dials
from sessions_app.models import AreaAssignment
from tests.support import factories
from tests.support.moves import make_move
from tests.support.strategies import ENCOUNTER_ROWS, PARANORMAL_ROWS, SECRET


def create_populated_crawl(dials=None, seed="fixed", **dungeon_fields):
    """Return a crawl with a split party, once-only and nested rows, and planned events."""
    dungeon = factories.DungeonFactory(**dungeon_fields)
    owner = dungeon.campaign.owner
    dungeon.table = factories.TableFactory(owner=owner, name=f"{SECRET} halls", rows=ENCOUNTER_ROWS)
    dungeon.paranormal_table = factories.TableFactory(owner=owner, rows=PARANORMAL_ROWS)
    dungeon.starting_dials = dials or Dials()
    dungeon.save()
    crypt_table = factories.TableFactory(owner=owner, rows=[(1, 6, f"1d3 {SECRET} eels")])
    crypt = factories.AreaFactory(dungeon=dungeon, name=f"{SECRET} crypt", table=crypt_table)
    factories.PlannedEventFactory(dungeon=dungeon, text=f"{SECRET} tide", delay="7", interval="9")
    factories.PlannedEventFactory(
        dungeon=dungeon, text=f"{SECRET} guards", delay="2", trigger=f"{SECRET} alarm"
    )
    crawl = factories.CrawlFactory(dungeon=dungeon, seed=seed)
    for name, area in (("Issa", None), ("Odo", crypt)):
        character = factories.CharacterFactory(campaign=dungeon.campaign, name=name)
        AreaAssignment.objects.create(crawl=crawl, character=character, stretch_number=1, area=area)
    return crawl


def try_move(crawl, rule):
    """Return the context of `crawl` after `rule`, or None if `rule` raises `InputError`."""
    try:
        return make_move(crawl, rule)
    except InputError:
        return None
