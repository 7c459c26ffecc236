"""Data stored in a released format opens whole and can be played on, on either database."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import Permission
from django.db import connections

from crawl_site.data_directory import DATABASE_FILENAME
from crawl_site.database import schema, transfer
from sessions_app.models import Activity, Area, AreaAssignment, Crawl, Dungeon
from tests.support.dashboard import DashboardClient
from tests.support.servers import Server, run_server
from tests.upgrades.summary import play_next_stretches, summarize_database

FIXTURE_DIRECTORY = Path(__file__).parent
FIXTURE_NAMES = sorted(path.stem for path in FIXTURE_DIRECTORY.glob("*.sql"))


@pytest.fixture
def upgrade_database(tmp_path, database_url, django_db_blocker):
    """A function that returns a `run_server` context on the named fixture."""

    def run_upgraded_server(name, method):
        backup_path = tmp_path / "backup.sqlite3"
        with closing(sqlite3.connect(backup_path)) as backup:
            backup.executescript((FIXTURE_DIRECTORY / f"{name}.sql").read_text())
        server = Server(tmp_path, DATABASE_URL=database_url)
        if method == "restore":
            result = server.run_command("restore", backup_path)
            assert result.returncode == 0, result.stderr
        elif database_url:
            with django_db_blocker.unblock(), server.use_database():
                copy_without_migrating(backup_path, connections["default"])
        else:
            shutil.copy(backup_path, tmp_path / DATABASE_FILENAME)
        return run_server(server, django_db_blocker)

    return run_upgraded_server


def copy_without_migrating(backup_path, target):
    with transfer.connect_to_sqlite_file(backup_path) as source:
        models = schema.copy_schema(source, target)
        transfer.replace_rows(models, source=source, target=target)


def project_onto(actual, expected):
    """Drop the keys that `expected` lacks: later versions add state fields and library tables."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: project_onto(actual.get(key), value) for key, value in expected.items()}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(project_onto, actual, expected, strict=True))
    return actual


def decode_states(summary):
    for crawl in summary.get("crawls", {}).values():
        crawl["states"] = [json.loads(state) for state in crawl["states"]]
    return summary


def assert_crawl_supports_redo_play_and_undo():
    dashboard = DashboardClient(Crawl.objects.get(name="The Drowned Chapel"))
    assert "round 2" in dashboard.perform_action("redo").read_text("#fight")
    for action in ("end_fight", "give_up", "end"):
        dashboard.perform_action(action)
    assert dashboard.state.completed_stretch_count == 10
    while dashboard.context.move.number:
        dashboard.perform_action("undo")
    assert dashboard.state.completed_stretch_count == 0


def assert_keys_split_from_area_names():
    keyed_areas = Area.objects.exclude(key="").values_list("key", "name")
    assert list(keyed_areas) == [("1", "Gate"), ("12", "Well")]


def assert_unique_letters_and_no_lighting():
    activities = Activity.objects.filter(is_archived=False)
    keys = list(activities.exclude(shortcut="").values_list("campaign", "shortcut"))
    assert len(set(keys)) == len(keys) == activities.count()
    assert set(activities.filter(name="Search").values_list("shortcut")) == {("s",)}
    assert not Dungeon.objects.exclude(lighting="").exists()


def assert_visited_areas_recorded():
    assignments = AreaAssignment.objects.exclude(area=None)
    discoveries = assignments.filter(discovery_json__isnull=False).values_list(
        "crawl", "discovery_json"
    )
    visits = {(crawl_id, *discovery["area_ids"]) for crawl_id, discovery in discoveries}
    assert visits == set(assignments.values_list("crawl", "area")) != set()


def assert_permissions_match_current_models():
    expected = {
        (model._meta.model_name, f"{action}_{model._meta.model_name}")
        for model in apps.get_models()
        for action in model._meta.default_permissions
    }
    assert set(Permission.objects.values_list("content_type__model", "codename")) == expected


# An upgrade takes seconds, so the assertions on one fixture share it.
EXTRA_ASSERTIONS = {
    "0.1": [assert_crawl_supports_redo_play_and_undo],
    "0.1-full": [
        assert_permissions_match_current_models,
        assert_keys_split_from_area_names,
        assert_unique_letters_and_no_lighting,
        assert_visited_areas_recorded,
    ],
}


@pytest.mark.parametrize(
    ("name", "method"), [("0.1-full", "restore"), *((name, "start") for name in FIXTURE_NAMES)]
)
def test_upgrade_preserves_data_and_future_dice(name, method, upgrade_database):
    expected = decode_states(json.loads((FIXTURE_DIRECTORY / f"{name}.json").read_text()))
    with upgrade_database(name, method):
        actual = decode_states(summarize_database())
        for assertion in EXTRA_ASSERTIONS.get(name, ()):
            assertion()
        if "next stretches" in expected:
            actual["next stretches"] = play_next_stretches()
        assert project_onto(actual, expected) == expected
