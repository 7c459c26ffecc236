import factory
from factory.django import DjangoModelFactory

from crawl_site.models import User
from encounters_app.models import EncounterTable, TableRow
from sessions_app import models
from sessions_app.services.crawl_lifecycle import set_current_crawl, start_crawl


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence(lambda index: f"gm{index}")


class TableFactory(DjangoModelFactory):
    """`rows` is a list of `(low, high, text)` or `(low, high, text, extra_fields)` tuples."""

    class Meta:
        model = EncounterTable
        skip_postgeneration_save = True

    name = factory.Sequence(lambda index: f"Table {index}")
    die = "d6"

    @factory.post_generation
    def rows(table, create, rows):
        TableRow.objects.bulk_create(
            TableRow(table=table, low=low, high=high, text=text, **dict(*extra_fields))
            for low, high, text, *extra_fields in (
                [(1, 6, "2d4 goblins")] if rows is None else rows
            )
        )


class CampaignFactory(DjangoModelFactory):
    class Meta:
        model = models.Campaign

    owner = factory.SubFactory(UserFactory)
    name = "Salt and Cinder"


class CharacterFactory(DjangoModelFactory):
    class Meta:
        model = models.Character

    campaign = factory.SubFactory(CampaignFactory)
    name = factory.Sequence(lambda index: f"Hero {index}")


class DungeonFactory(DjangoModelFactory):
    class Meta:
        model = models.Dungeon

    campaign = factory.SubFactory(CampaignFactory)
    name = "The Undercroft"


class LevelFactory(DjangoModelFactory):
    class Meta:
        model = models.Level

    dungeon = factory.SubFactory(DungeonFactory)
    name = factory.Sequence(lambda index: f"Level {index}")


class AreaFactory(DjangoModelFactory):
    class Meta:
        model = models.Area

    dungeon = factory.SubFactory(DungeonFactory)
    name = factory.Sequence(lambda index: f"Room {index}")


class PlannedEventFactory(DjangoModelFactory):
    class Meta:
        model = models.PlannedEvent

    dungeon = factory.SubFactory(DungeonFactory)
    text = "The tide turns"
    delay = "5"


class CrawlFactory(DjangoModelFactory):
    class Meta:
        model = models.Crawl

    dungeon = factory.SubFactory(DungeonFactory)
    name = factory.SelfAttribute("dungeon.name")

    @classmethod
    def _create(cls, model_class, seed="fixed", is_current=True, **fields):
        crawl = start_crawl(**fields)
        crawl.seed = seed
        crawl.save(update_fields=["seed"])
        if is_current:
            set_current_crawl(crawl)
        return crawl
