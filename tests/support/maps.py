"""Crawls in dungeons that have a map."""

from hashlib import sha256
from io import BytesIO

from PIL import Image

from sessions_app.importers.dungeons.generators import read_generator_json
from sessions_app.models import MapImage
from sessions_app.services.dungeon_imports.saving import save_dungeon_draft
from tests.support.dashboard import DashboardClient
from tests.support.factories import (
    AreaFactory,
    CampaignFactory,
    CharacterFactory,
    CrawlFactory,
    DungeonFactory,
)


def open_public_crawl(dungeon, character_names=("Issa", "Odo")):
    """Return the dashboard of a new crawl of `dungeon`, with no checks and the players' map on."""
    dungeon.is_map_public, dungeon.dials_json = True, {"mode": "ticking"}
    dungeon.save()
    for name in character_names:
        CharacterFactory(campaign=dungeon.campaign, name=name)
    return DashboardClient(CrawlFactory(dungeon=dungeon))


def open_map_crawl(generator_json, **options):
    """Return the dashboard of a crawl of the dungeon in `generator_json`, in a new campaign."""
    draft = read_generator_json(generator_json)
    return open_public_crawl(save_dungeon_draft(draft, campaign=CampaignFactory()), **options)


def encode_image(image, **options):
    """Return the Pillow `image` as a PNG, saved with `options`."""
    image.save(output := BytesIO(), "PNG", **options)
    return output.getvalue()


def open_image_crawl(content, rectangles, *, player_content=b""):
    """Return the dashboard of a crawl on the image `content`, with areas 1, 2… at `rectangles`."""
    dungeon, image = DungeonFactory(), Image.open(BytesIO(content))
    MapImage.objects.create(
        dungeon=dungeon,
        width=image.width,
        height=image.height,
        digest=sha256(content + player_content).hexdigest(),
        content=content,
        player_content=player_content,
    )
    for key, rectangle in enumerate(rectangles, start=1):
        AreaFactory(dungeon=dungeon, key=str(key), shape_json={"rectangles": [rectangle]})
    return open_public_crawl(dungeon)


def move_party(dashboard, *texts):
    """Type each of `texts` in “Everyone’s area” of `dashboard`, and return `dashboard`."""
    for text in texts:
        dashboard.perform_action("party", **{"area-all": text})
    return dashboard


def get_area_id(dashboard, key):
    """Return the id of the area with `key` in the dungeon of `dashboard`."""
    return dashboard.crawl.dungeon.areas.get(key=key).pk
