"""Every URL, requested by every role. A new URL fails here until `access_rules.py` lists it."""

import fnmatch
from contextlib import contextmanager
from copy import deepcopy
from operator import attrgetter

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from sessions_app.domain.area_text import parse_blocks
from sessions_app.domain.exploration import MapSubject
from sessions_app.forms.actions.registry import ACTION_FORMS
from sessions_app.models import DungeonImport
from tests.support.access_rules import ADMIN, ANYONE, build_access_rules
from tests.support.dashboard import build_url
from tests.support.fixtures import create_site_data
from tests.support.mapped_campaign import create_mapped_campaign
from tests.support.maps import get_area_id

SECRET = "Xyzzy"
SIGN_IN_REDIRECT_NAMES = ("sign_out", "admin:logout", "admin/login/")
# The admin's redirects to its other views, its catch-all 404, and its overridden login view.
EXCLUDED_NAME_PATTERNS = ["admin/*/*/<path:object_id>/", "admin/(?P<url>.*)$", "admin:login"]


def iterate_url_names(patterns, prefix="", namespace=""):
    """Yield the name of each URL in `patterns`, or its route if it has no name."""
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            inner_namespace = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from iterate_url_names(pattern.url_patterns, route, inner_namespace)
        else:
            yield namespace + pattern.name if pattern.name else route


@pytest.fixture
def site(db):
    return create_site_data(SECRET)


def create_client(site, role):
    client = Client()
    if role in site.users:
        client.force_login(site.users[role])
    elif role == "player":
        client.get(build_url("players", site.campaign.player_token))
    return client


def read_all_rows():
    app_labels = ("crawl_site", "sessions_app", "encounters_app")
    return [
        list(model.objects.order_by("pk").values_list())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in app_labels
    ]


@contextmanager
def record_writes():
    """Yield a list of the statements that may write, so that rows are compared only after one."""
    statements = []

    def record_statement(execute, sql, *arguments):
        if not sql.startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")):
            statements.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(record_statement):
        yield statements


def is_denied(response):
    location = response.get("Location", "")
    # The admin redirects to its index when an object is outside the user's queryset.
    return (
        response.status_code in (403, 404)
        or location.startswith(("/sign-in/", "/admin/login/"))
        or location == "/admin/"
    )


def test_access_rules_cover_every_url(site):
    names = set(iterate_url_names(get_resolver().url_patterns))
    for pattern in EXCLUDED_NAME_PATTERNS:
        names -= set(fnmatch.filter(names, pattern))
    assert names == set(build_access_rules(site))


@pytest.mark.parametrize("role", sorted(ANYONE - ADMIN))
def test_every_url_allows_only_listed_roles(site, role):
    client, failures = create_client(site, role), []
    initial_cookies, initial_rows = deepcopy(client.cookies), read_all_rows()
    revision = site.dashboard.context.crawl.revision
    fields = {"revision": revision, "show": site.entry.pk, "to": "archive"}
    for name, rules in build_access_rules(site).items():
        for allowed_roles, *arguments in rules:
            url = f"/{name}" if "/" in name else reverse(name, args=arguments)
            with transaction.atomic():
                with record_writes() as writes:
                    responses = [client.get(url), client.post(url, fields)]
                responses = [response for response in responses if response.status_code != 405]
                if role in allowed_roles:
                    is_correct = name in SIGN_IN_REDIRECT_NAMES or not is_denied(responses[0])
                else:
                    is_unchanged = not writes or read_all_rows() == initial_rows
                    is_correct = is_unchanged and all(
                        is_denied(response) and SECRET not in response.text
                        for response in responses
                    )
                transaction.set_rollback(True)
            client.cookies = deepcopy(initial_cookies)
            if not is_correct:
                failures.append((url, [response.status_code for response in responses]))
    assert failures == []


def test_admin_cannot_open_other_users_crawl(site):
    client = create_client(site, "admin")
    for name in ("crawl", "log", "recap", "print"):
        assert client.get(build_url(name, site.crawl.pk)).status_code == 404


def test_forms_reject_other_gms_ids(site):
    other, client = site.other, create_client(site, "other GM")
    other.dashboard.perform_action("no_fight")
    foreign_ids = {
        "table": site.table.pk,
        "paranormal_table": site.table.pk,
        "level": site.level.pk,
        "dungeon": site.dungeon.pk,
        "campaign": site.campaign.pk,
        "show": site.entry.pk,
        "watcher_ids": site.character.pk,
    }
    revision = other.dashboard.context.crawl.revision
    valid_fields = {"name": "Mine", "duration": 1, "pace": "resting", "revision": revision}
    for url, field_names in [
        (build_url("edit", "dungeon", other.dungeon.pk), ["table", "paranormal_table"]),
        (build_url("edit", "level", other.level.pk), ["table"]),
        (build_url("edit", "area", other.area.pk), ["table", "level"]),
        (build_url("add", "crawl", other.campaign.pk), ["dungeon"]),
        (build_url("quick_start"), ["campaign"]),
        (build_url("paste_table", other.crawl.pk), ["table"]),
        (build_url("show_line", other.crawl.pk), ["show"]),
        (other.dashboard.get_action_url("pass_time"), ["watcher_ids"]),
    ]:
        for name in field_names:
            response = client.post(url, valid_fields | {name: foreign_ids[name]})
            assert response.status_code in (404, 422), (url, name)
            assert SECRET not in response.text


def test_actions_cannot_target_other_gms_objects(site):
    def read_owner_data():
        site.campaign.refresh_from_db()
        log_rows = list(site.crawl.log_entries.values())
        return site.campaign.version, log_rows, site.dashboard.context.party

    expected, dashboard = read_owner_data(), site.other.dashboard
    fields = {"text": "Mine", "delay": 3, f"activity-{site.character.pk}": "Mine"}
    for target in (site.entry.pk, site.character.pk, f"planned:{site.event.pk}", SECRET.lower()):
        for action in ACTION_FORMS:
            assert SECRET not in dashboard.post_action(action, target, **fields).text, action
    assert read_owner_data() == expected


def test_map_and_fight_requests_cannot_reach_other_gms_ids(db):
    victim, own = create_mapped_campaign(SECRET), create_mapped_campaign("Mine")
    # The victim's crawl has a later revision, and so other combatant keys.
    victim.perform_action("reinforce", text=f"2 {SECRET} twins")
    dungeon, own_dungeon = victim.crawl.dungeon, own.crawl.dungeon
    area, door = dungeon.areas.get(key="1"), dungeon.connections.get(kind="secret")
    image, own_image = dungeon.map_images.get(), own_dungeon.map_images.get()
    own_area_id, foe = (
        get_area_id(own, "1"),
        max(victim.state.combat.foes, key=attrgetter("group_number")),
    )
    character_id = victim.context.party[0].id
    loot_id = victim.crawl.log_entries.filter(kind="loot").first().pk
    stat_block_key = victim.state.combat.groups[0].stat_block_key
    initial_rows = read_all_rows()

    area_actions = ("move_here", "set_cleared", "edit_area")
    foe_actions = ("damage", "mark_down", "flee", "move_later", "show_foes", "show_foes_as")
    for action, target in [
        *((action, area.pk) for action in area_actions),
        *((action, foe.key) for action in (*foe_actions, "condition")),
        *(("show_on_map", f"{prefix}:{area.pk}") for prefix in (MapSubject.AREA, MapSubject.NAME)),
        ("show_on_map", f"{MapSubject.SECRET_DOOR}:{door.pk}"),
        ("show_read_aloud", f"{area.pk}:{parse_blocks(area.notes)[0].digest}"),
        ("take_loot", f"{area.pk}:0:30 gp"),
        ("move_here", f"{own_area_id}:{character_id}"),
        ("add_character", character_id),
        ("attack", f"{stat_block_key} 1"),
        ("creature", f"{SECRET} eel"),
    ]:
        response = own.post_action(action, target, name="A", text="prone", amount=1, keys=foe.key)
        assert response.status_code == 422, action
        assert SECRET not in response.text + own.open_dialog(action, target).response.text, action

    areas_url = build_url("dungeon_areas", own_dungeon.pk)
    connections_url = build_url("dungeon_connections", own_dungeon.pk)
    ledger_url = build_url("ledger", own.crawl.pk)
    for url, fields in [
        (areas_url, {"action": "delete", "area": area.pk}),
        (areas_url, {"action": "delete", "area": area.pk, "is_confirmed": "on"}),
        (areas_url, {"action": "move", "area": own_area_id, "level": image.level_id}),
        (connections_url, {"action": "remove", "kind": "door", "connection": door.pk}),
        (connections_url, {"action": "add", "kind": "door", "source": area.pk}),
        (
            connections_url,
            {"action": "add", "kind": "door", "source": own_area_id, "target": area.pk},
        ),
        (build_url("edit_map_image", own_dungeon.pk, image.level_id), {"action": "remove"}),
        (
            build_url("edit_map_image", own_dungeon.pk, own_image.level_id),
            {"area": area.pk, "rectangles": "[[0, 0, 1, 1]]"},
        ),
        (
            build_url("import_into_dungeon", own_dungeon.pk),
            {"text": "1. A", "level": image.level_id},
        ),
        (
            build_url("undo_dungeon_import", own_dungeon.pk),
            {"import_id": DungeonImport.objects.get(dungeon=dungeon).pk},
        ),
        *((ledger_url, {name: loot_id}) for name in ("show", "hide", "delete")),
        (f"{ledger_url}?edit={loot_id}", {"text": "1 gp"}),
    ]:
        assert SECRET not in own.client.post(url, fields, follow=True).text, (url, fields)
    history_url = build_url("area_history", own.crawl.pk)
    assert SECRET not in own.client.get(history_url, {"area": area.pk}).text
    assert own.client.get(build_url("map_image", own_dungeon.pk, image.digest)).status_code == 404
    # A refused request can take its campaign's lock, which changes only the campaign's row.
    changed_rows = [
        set(map(repr, rows)) ^ set(map(repr, old_rows))
        for rows, old_rows in zip(read_all_rows(), initial_rows, strict=True)
    ]
    own_token = own.crawl.campaign.player_token
    assert [row for rows in changed_rows for row in rows if own_token not in row] == []


def test_encounter_text_cannot_link_to_other_gms_table(site):
    site.table.rows.update(text="The owner’s monster")
    site.table.save()
    dashboard = site.other.dashboard.perform_action("pick", text=f"[[{SECRET}]]")
    assert "monster" not in dashboard.read_text("#encounter")
