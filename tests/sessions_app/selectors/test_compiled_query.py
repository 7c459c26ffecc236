"""Every `CompiledQuery` in the source returns the same result as its queryset."""

import ast
import gc
from collections import Counter
from importlib import import_module

import pytest
from django.core.exceptions import FieldFetchBlocked
from django.db.models import Model

from encounters_app.models import Creature
from sessions_app.selectors.compiled_query import CompiledQuery, QueryParameter
from sessions_app.services.ledger_checkpoints import save_checkpoints
from sessions_app.services.locking import lock_crawl
from tests.support.factories import AreaFactory, LevelFactory, PlannedEventFactory

PACKAGE_NAMES = ("crawl_site", "encounters_app", "sessions_app")


@pytest.fixture
def parameter_values(dashboard):
    """A value for each `QueryParameter` name, with which every query returns at least one row."""
    crawl = dashboard.crawl
    level = LevelFactory(dungeon=crawl.dungeon, table=crawl.dungeon.table)
    area = AreaFactory(dungeon=crawl.dungeon, level=level, name="Crypt", notes="Damp")
    crawl.campaign.activities.create(name="Search")
    event = PlannedEventFactory(dungeon=crawl.dungeon, delay="1", interval="9", is_public=True)
    dashboard.perform_action("party", **{"activity-all": "Search", "area-all": "Crypt"})
    dashboard.perform_action("show", event.subject)
    dashboard.perform_action("show_on_map", f"area:{area.pk}").perform_action(
        "set_cleared", area.pk
    )
    dashboard.perform_action("end").perform_action("wrap_up")
    dashboard.perform_action("take_loot", f"{area.pk}:0:5 gp")
    dashboard.perform_action("roll", "3d6").perform_action("end")
    dashboard.perform_action("undo").perform_action("end")
    # These two requests also create the queries that are built on first use.
    dashboard.open_page().get_players_page()
    Creature.objects.create(name="Newt")
    save_checkpoints(crawl.campaign_id)
    return {
        "owner_id": dashboard.crawl.campaign.owner_id,
        "area_id": area.pk,
        "campaign_id": crawl.campaign_id,
        "completed_stretch_count": 2,
        "crawl_id": crawl.pk,
        "dungeon_id": crawl.dungeon_id,
        "first_move": 1,
        "first_stretch": 1,
        "head": 6,
        "last_stretch": 2,
        "max_count": 2,
        "max_id": 0,
        "min_count": 1,
        "min_completed_stretch_count": 1,
        "loot_subject": f"loot:{area.pk}",
        "move_number": 6,
        "numbers": "[1, 2]",
        "player_token": crawl.campaign.player_token,
        "range_end": 3,
        "session_key": dashboard.client.session.session_key,
        "stretch_number": 3,
        "system_key": crawl.campaign.system.key,
        "table_id": crawl.dungeon.table_id,
        "title": area.title,
        "user_id": crawl.campaign.owner_id,
        # Earlier tests may have built the visibility query for any number of subjects.
        **{f"subject_{index}": event.subject for index in range(1_000)},
    }


def count_definitions(root_directory):
    """Return the number of `CompiledQuery(...)` calls in each module under `root_directory`."""
    return Counter(
        ".".join(path.relative_to(root_directory).with_suffix("").parts)
        for package_name in PACKAGE_NAMES
        for path in (root_directory / package_name).rglob("*.py")
        if "CompiledQuery" in (source := path.read_text())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("CompiledQuery")
    )


def find_instances():
    """Return all live instances, including those that a function has built and cached."""
    return [instance for instance in gc.get_objects() if type(instance) is CompiledQuery]


def get_location(query):
    """Return the module name and line number at which `query` is defined."""
    return query.build_queryset.__module__, query.build_queryset.__code__.co_firstlineno


def serialize_instance(instance):
    """Return the type, field values and `select_related` objects of a model `instance`."""
    fields = instance._meta.concrete_fields
    return (
        type(instance),
        {field.attname: getattr(instance, field.attname) for field in fields},
        {
            field.name: serialize_instance(getattr(instance, field.name))
            for field in fields
            if field.is_relation and field.is_cached(instance)
        },
    )


def test_every_compiled_query_equals_its_queryset(parameter_values, monkeypatch, pytestconfig):
    definition_counts = count_definitions(pytestconfig.rootpath)
    for module_name in definition_counts:
        import_module(module_name)
    queries = find_instances()
    locations = {get_location(query) for query in queries}
    assert Counter(module_name for module_name, _ in locations) == definition_counts

    for query in queries:
        with monkeypatch.context() as patch:
            patch.setattr(
                QueryParameter, "as_sql", lambda self, *_: ("%s", (parameter_values[self.name],))
            )
            expected = list(query.build_queryset())
        assert expected, get_location(query)
        if isinstance(expected[0], Model):
            actual = [*map(serialize_instance, query.fetch_objects(**parameter_values))]
            expected = [*map(serialize_instance, expected)]
        else:
            actual = query.fetch_rows(**parameter_values)
        # Unlike equality, `repr` distinguishes `True` from 1.
        assert repr(actual) == repr(expected), get_location(query)


def test_locked_crawl_raises_on_access_to_unloaded_relation(dashboard):
    with lock_crawl(dashboard.crawl) as context:
        assert context.crawl.dungeon.name == "The Undercroft"
        with pytest.raises(FieldFetchBlocked):
            _ = context.crawl.dungeon.table
        with pytest.raises(FieldFetchBlocked):
            _ = context.move.crawl
