import gzip
from pathlib import Path
from unittest.mock import patch

import msgspec
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from encounters_app.domain.creatures import Creature as StatBlock
from encounters_app.models import Creature, EncounterTable
from sessions_app.domain import checks, events, fights, rests
from sessions_app.domain.dials import Dials
from sessions_app.domain.stretches import end_stretch
from sessions_app.models import Move
from sessions_app.services.archive.creatures import collect_creatures
from tests.support import factories
from tests.support.archives import export_bytes, export_rows, import_bytes, parse_file
from tests.support.fixtures import create_played_campaign
from tests.support.moves import load_context, make_move, redo_move, undo_move
from tests.support.random_play import create_populated_crawl, try_move
from tests.support.strategies import any_dials, applicable_moves, seeds


def play_stretches(crawl, stretch_count):
    """End `stretch_count` stretches, closing whatever blocks one. Return the whole log."""
    for _ in range(stretch_count):
        if not try_move(crawl, end_stretch):
            for rule in (fights.end_fight, checks.avoid_encounter, rests.abandon_rest):
                try_move(crawl, rule)
            make_move(crawl, end_stretch)
    return list(crawl.log_entries.order_by("pk").values_list("text", "rolls_json"))


class TestRoundTrip(TestCase):
    @settings(max_examples=6)
    @given(any_dials, seeds, st.lists(applicable_moves, min_size=25, max_size=35), st.booleans())
    def test_import_gives_same_file_and_same_next_50_stretches(self, dials, seed, moves, is_undone):
        crawl = create_populated_crawl(dials, seed)
        factories.PlannedEventFactory(dungeon=crawl.dungeon, delay="2d20", interval="2d6")
        for rule in moves:
            try_move(crawl, rule)
        if is_undone and load_context(crawl).move_number:
            undo_move(crawl)
        content = export_bytes(crawl.campaign)
        campaign = import_bytes(content, factories.UserFactory())
        assert export_rows(campaign) == parse_file(content)

        # A move after an undo stores the time at which it replaced the course.
        with patch("django.utils.timezone.now", return_value=timezone.now()):
            assert play_stretches(campaign.crawls.get(), 50) == play_stretches(crawl, 50)
        assert export_rows(campaign) == export_rows(crawl.campaign)


def test_import_remaps_ids_in_state_and_subjects(gm):
    rows = [(1, 6, "The abbot", {"is_once_only": True})]
    table = factories.TableFactory(owner=gm, rows=rows)
    data = create_played_campaign(gm, "Vestry")
    data.dungeon.table = data.dungeon.paranormal_table = table
    data.dungeon.save()
    make_move(data.crawl, checks.avoid_encounter)
    data.dashboard.set_dials().force_encounter()
    make_move(data.crawl, events.cancel_event, data.event.subject)
    undo_move(data.crawl)

    campaign = import_bytes(export_bytes(data.campaign), factories.UserFactory())

    crawl = campaign.crawls.get()
    state = redo_move(crawl).state
    assert state.encounter.area_id == crawl.dungeon.areas.get().pk != data.area.pk
    assert state.all_used_row_ids == {crawl.dungeon.table.rows.get().pk}
    assert crawl.dungeon.events.get().subject in state.finished_event_subjects
    assert crawl.log_entries.get(kind="result").subject == f"result:{campaign.characters.get().pk}"
    assert campaign.current_crawl == crawl


def test_import_gives_deleted_rows_ids_that_match_nothing(gm):
    data = create_played_campaign(gm, "Vestry")
    data.area.delete()
    content = export_bytes(data.campaign)
    campaign = import_bytes(content, factories.UserFactory())
    assert load_context(campaign.crawls.get()).state.encounter.area_id < 0
    assert export_bytes(campaign) == content


def test_import_keeps_images_connections_and_replaced_courses(gm):
    data = create_played_campaign(gm, "Vestry")
    data.dashboard.perform_action("undo").perform_action("undo").perform_action("check")
    data.dungeon.connections.create(source=data.area, kind="door", doorway_json=[1, 2, True])
    campaign = import_bytes(content := export_bytes(data.campaign), factories.UserFactory())
    assert export_bytes(campaign) == content
    assert bytes(campaign.dungeons.get().map_images.get().content) == data.map_image.content
    course = campaign.crawls.get().replaced_courses.get()
    assert Move.objects.filter(replaced_course=course).count() == 2


def test_import_opens_file_of_first_format(gm):
    """Never regenerate this file: it stands for those that users have saved."""
    content = (Path(__file__).parent / "format-1.stretchkeeper").read_bytes()
    campaign = import_bytes(content, gm)
    imported_rows = export_rows(campaign)
    for label, rows in parse_file(content).items():
        assert len(imported_rows[label]) == len(rows)
    crawl = campaign.crawls.get()
    assert load_context(crawl).state.encounter.area_id == crawl.dungeon.areas.get().pk
    assert undo_move(crawl).move_number == crawl.head - 1


def test_export_omits_users_and_player_token(gm):
    gm.set_password("a long passphrase")
    gm.save()
    campaign = create_played_campaign(gm, "Vestry").campaign
    campaign.co_gms.add(factories.UserFactory())
    content = export_bytes(campaign)
    for secret in (campaign.player_token, gm.password, gm.username):
        assert secret not in gzip.decompress(content).decode()
    imported = import_bytes(content, gm)
    assert imported.player_token != campaign.player_token
    assert (imported.name, imported.co_gms.count()) == ("Vestry (2)", 0)


def create_linked_crawl(owner):
    """Return a crawl whose table links to an own table, a library table and a missing one."""
    factories.TableFactory(name="Pests", rows=[(1, 6, "1d6 library rats")])
    factories.TableFactory(owner=owner, name="Pests", rows=[(1, 6, "1d8 own bats")])
    factories.TableFactory(owner=owner, name="Unused")
    rows = [(1, 6, "[[Pests]], [[Library/Pests]] and [[Wraith|a wraith]]")]
    return factories.CrawlFactory(
        dungeon__campaign__owner=owner,
        dungeon__table=factories.TableFactory(owner=owner, name="Halls", rows=rows),
        dungeon__starting_dials=Dials(frequency=1, likelihood=4),
    )


def test_import_keeps_link_targets_when_importer_has_tables_of_same_names(gm):
    crawl, importer = create_linked_crawl(gm), factories.UserFactory()
    for name in ("Halls", "Pests", "Pests (2)", "Wraith"):
        factories.TableFactory(owner=importer, name=name, rows=[(1, 6, "1d4 unrelated")])

    imported = import_bytes(export_bytes(crawl.campaign), importer).crawls.get()

    texts = [text for text, _ in play_stretches(imported, 8)]
    assert texts == [text for text, _ in play_stretches(crawl, 8)]
    assert any("own bats" in text and "library rats and a wraith" in text for text in texts)
    assert importer.tables.filter(rows__text="1d4 unrelated").count() == 4
    assert not importer.tables.filter(name="Unused")


def test_import_keeps_tables_that_only_area_text_links_to(gm):
    importer = factories.UserFactory()
    factories.TableFactory(name="Gems", rows=[(1, 6, "a library ruby")])
    factories.TableFactory(owner=gm, name="Gems", rows=[(1, 6, "an opal")])
    factories.TableFactory(owner=gm, name="Trinkets", rows=[(1, 6, "a key and [[Coins]]")])
    factories.TableFactory(owner=gm, name="Coins", rows=[(1, 6, "a penny")])
    for name in ("Trinkets", "Omens"):
        factories.TableFactory(owner=importer, name=name, rows=[(1, 6, "unrelated")])
    text = "[[Trinkets|junk]], [[Gems]], [[Library/Gems]], [[Omens]], [[2d4]]"
    area = factories.AreaFactory(dungeon__campaign__owner=gm, notes=text)

    imported = import_bytes(export_bytes(area.dungeon.campaign), importer)

    assert imported.dungeons.get().areas.get().notes == (
        "[[Trinkets (2)|junk]], [[Gems (3)]], [[Gems (2)]], [[Omens]], [[2d4]]"
    )
    assert dict(importer.tables.values_list("name", "rows__text")) == {
        "Coins": "a penny",
        "Gems (2)": "a library ruby",
        "Gems (3)": "an opal",
        "Omens": "unrelated",
        "Trinkets": "unrelated",
        "Trinkets (2)": "a key and [[Coins]]",
    }


def test_import_reuses_identical_own_and_library_tables(gm):
    factories.TableFactory(name="Pests")
    table = factories.TableFactory(owner=gm, rows=[(1, 6, "[[Library/Pests]]")])
    dungeon = factories.DungeonFactory(campaign__owner=gm, table=table)
    table_count = EncounterTable.objects.count()
    assert import_bytes(export_bytes(dungeon.campaign), gm).dungeons.get().table == table
    assert EncounterTable.objects.count() == table_count


def test_import_adds_creatures_but_keeps_those_of_importer(gm):
    importer = factories.UserFactory()
    for owner, name, xp in [(gm, "Eel", 1), (gm, "Imp", 2), (None, "Yak", 3), (importer, "Imp", 4)]:
        stat_block_json = msgspec.to_builtins(StatBlock(name, xp=xp))
        Creature.objects.create(owner=owner, name=name, stat_block_json=stat_block_json)
    import_bytes(export_bytes(factories.CampaignFactory(owner=gm)), importer)
    assert [row["stat_block_json"]["xp"] for row in collect_creatures(importer.pk)] == [1, 4, 3]
    assert Creature.objects.filter(owner=importer).count() == 2


def test_import_keeps_match_corrections(gm):
    table = factories.TableFactory(owner=factories.UserFactory())
    table.rows.get().corrections.create(written_name="goblins", creature_name="Wolf")
    campaign = factories.DungeonFactory(table=table, campaign__owner=table.owner).campaign
    import_bytes(export_bytes(campaign), gm)
    assert gm.tables.get().rows.get().corrections.get().creature_name == "Wolf"
