"""A campaign that uses maps, an image, the ledger and combat together."""

from zlib import crc32

from encounters_app.models import Creature
from sessions_app.domain.area_text import parse_blocks
from sessions_app.domain.exploration import MapSubject
from sessions_app.domain.loot_mentions import find_loot_mentions
from sessions_app.importers.dungeons.images import read_image
from sessions_app.services.locking import lock_campaign
from sessions_app.services.map_images import create_map_image
from tests.support.dungeon_files import build_image, build_watabou_json
from tests.support.factories import AreaFactory, LevelFactory
from tests.support.maps import move_party, open_map_crawl


def create_mapped_campaign(text):
    """Return the dashboard of a fight in progress. `text` is in its names and its image's color."""
    dashboard = open_map_crawl(build_watabou_json(), character_names=(f"{text} Issa", "Odo"))
    dungeon, campaign = dashboard.crawl.dungeon, dashboard.crawl.campaign
    features = [{"name": f"{text} sting", "damage": "3"}]
    stat_block = {"name": f"{text} eel", "hit_points": 8, "xp": 50, "features": features}
    Creature.objects.create(owner=campaign.owner, name=f"{text} eel", stat_block_json=stat_block)
    notes = f"> {text} drips.\n\n3 {text} eels guard 30 gp."
    with lock_campaign(campaign.pk):
        campaign.characters.update(max_hit_points=20)
        dungeon.areas.filter(key="1").update(name=text, notes=notes)
        level = LevelFactory(dungeon=dungeon, name=text)
        image = build_image(40, 30, color=f"#{crc32(text.encode()) % 2**24:06x}")
        create_map_image(dungeon, level, read_image(image))
        shape = {"rectangles": [[2, 2, 9, 9]]}
        crypt = AreaFactory(dungeon=dungeon, level=level, key="9", name=text, shape_json=shape)
    area_id, door_id = dungeon.areas.get(key="1").pk, dungeon.connections.get(kind="secret").pk
    dashboard.perform_action("move_here", crypt.pk).perform_action("end")
    move_party(dashboard, "2").perform_action("set_cleared", dungeon.areas.get(key="2").pk)
    move_party(dashboard, "1").perform_action("show_on_map", f"{MapSubject.NAME}:{area_id}")
    dashboard.perform_action("show_on_map", f"{MapSubject.SECRET_DOOR}:{door_id}")
    dashboard.perform_action("show_read_aloud", f"{area_id}:{parse_blocks(notes)[0].digest}")
    dashboard.perform_action("take_loot", f"{area_id}:{find_loot_mentions(notes)[0].source}")
    dashboard.perform_action("note", text=f"loot: {text} ring").perform_action("end_with_fight")
    combat = dashboard.state.combat
    first_key, second_key, _ = (foe.key for foe in combat.foes)
    dashboard.perform_action("damage", f"{first_key} {combat.characters[0].key}", amount=8)
    dashboard.perform_action("show_foes", second_key).perform_action("next_turn")
    return dashboard.perform_action("condition", text="prone 3", keys=[second_key])
