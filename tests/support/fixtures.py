"""Users of every role and objects of every model, for the tests that request every URL."""

from types import SimpleNamespace

from django.contrib.auth.models import Group
from PIL import Image

from crawl_site.models import TABLE_EDITORS_GROUP, Invitation
from encounters_app.models import Creature
from encounters_app.services.tables import delete_tables
from sessions_app.importers.dungeons.images import compute_image_digest
from sessions_app.models import Area, TrashItem
from sessions_app.services.trash.deletion import move_to_trash
from tests.support import factories
from tests.support.dashboard import DashboardClient
from tests.support.maps import encode_image


def create_played_campaign(owner, text):
    """Return one object of each model in a campaign of `owner`, with `text` in each text field."""
    row = (1, 6, f"2d4 {text} [[{text}]]", {"sequel": text, "chance": 6})
    table = factories.TableFactory(owner=owner, name=text, rows=[row])
    campaign = factories.CampaignFactory(owner=owner, name=text)
    dungeon = factories.DungeonFactory(
        campaign=campaign,
        name=text,
        notes=text,
        is_map_public=True,
        table=table,
        paranormal_table=table,
        dials_json={"mode": "haunted", "frequency": 6},
    )
    level = factories.LevelFactory(dungeon=dungeon, name=text)
    data = SimpleNamespace(
        table=table,
        campaign=campaign,
        dungeon=dungeon,
        level=level,
        area=factories.AreaFactory(dungeon=dungeon, level=level, name=text, notes=text),
        character=factories.CharacterFactory(campaign=campaign, name=text),
        activity=campaign.activities.create(name=text),
        event=factories.PlannedEventFactory(dungeon=dungeon, text=text, trigger=text),
        crawl=factories.CrawlFactory(dungeon=dungeon),
    )
    Area.objects.filter(pk=data.area.pk).update(shape_json={"rectangles": [[0, 0, 4, 4]]})
    content = encode_image(Image.new("RGB", (8, 8)))
    data.map_image = dungeon.map_images.create(
        level=level, width=8, height=8, digest=compute_image_digest(content, b""), content=content
    )
    data.dashboard = dashboard = DashboardClient(data.crawl)
    dashboard.perform_action("party", **{"activity-all": text, "area-all": text})
    dashboard.perform_action("party", **{f"result-{data.character.pk}": text})
    dashboard.perform_action("effect", name=text, bearer=text, duration=9)
    dashboard.perform_action("note", text=text, is_public="on")
    dashboard.perform_action("note", text=f"loot: {text}")
    dashboard.perform_action("add_event", text=text, delay=1, interval=2, is_public="on")
    dashboard.perform_action("end_with_fight").perform_action("reinforce", text=text)
    dashboard.perform_action("end_fight").perform_action("wrap_up").force_encounter()
    data.entry = data.crawl.log_entries.get(kind="note")
    dashboard.perform_action(
        "entry", data.entry.pk, text=text, public_text=f"as {text}", is_public="on"
    )
    return data


def create_site_data(text):
    """Return the owner's campaign filled with `text`, plus `users` by role and `other` GM's."""
    users = {role: factories.UserFactory() for role in ("owner", "co-GM", "other GM")}
    users["table editor"] = factories.UserFactory(is_staff=True)
    users["table editor"].groups.add(Group.objects.get(name=TABLE_EDITORS_GROUP))
    users["admin"] = factories.UserFactory(is_staff=True, is_superuser=True)
    data = create_played_campaign(users["owner"], text)
    data.campaign.co_gms.add(users["co-GM"])
    data.users = users
    data.other = create_played_campaign(users["other GM"], "Another’s")
    data.library_table = factories.TableFactory(name="In the library")
    move_to_trash(factories.CampaignFactory(owner=users["owner"], name=text))
    move_to_trash(factories.DungeonFactory(campaign=data.campaign, name=text))
    delete_tables([factories.TableFactory(name="Once in the library")])
    data.trash_items = list(TrashItem.objects.all())
    data.creature = Creature.objects.create(owner=users["owner"], name=text)
    data.library_creature = Creature.objects.create(name="Library newt")
    data.invitation = Invitation.objects.create(created_by=users["admin"], note=text)
    return data
