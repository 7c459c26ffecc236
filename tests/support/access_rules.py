"""The roles that may request each URL."""

from django.contrib.contenttypes.models import ContentType

from sessions_app.forms.actions.registry import ACTION_FORMS
from sessions_app.views.campaigns.resources import RESOURCES

OWNER = {"owner"}
GMS = {"owner", "co-GM"}
ADMIN = {"admin"}
EDITORS = {"table editor", "admin"}
AUTHENTICATED = GMS | EDITORS | {"other GM"}
ANYONE = AUTHENTICATED | {"anonymous", "player"}
NOBODY = set()
CHILD_KINDS = [kind for kind in RESOURCES if kind != "campaign"]


def build_access_rules(site):
    """Return a list of `(allowed_roles, *url_arguments)` for each URL name."""
    token, crawl_id, campaign_id = site.campaign.player_token, site.crawl.pk, site.campaign.pk
    table_id, library_id = site.table.pk, site.library_table.pk
    crawl_rules = [(GMS, crawl_id)]
    token_rules = [(ANYONE, token), (NOBODY, "a-guess")]
    numbered_token_rules = [(ANYONE, token, 1), (NOBODY, "a-guess", 1), (NOBODY, token, 2**70)]
    read_rules = [(OWNER, table_id), (AUTHENTICATED, library_id)]
    write_rules = [(OWNER, table_id), (NOBODY, library_id)]
    resource_rules = [(GMS, kind, getattr(site, kind).pk) for kind in CHILD_KINDS]
    resource_rules.append((OWNER, "campaign", campaign_id))
    parent_names = {kind: RESOURCES[kind].parent_model._meta.model_name for kind in CHILD_KINDS}
    return {
        **dict.fromkeys(["sign_in", "sign_out", "health", "admin/login/"], ((ANYONE,),)),
        "join": [(ANYONE, site.invitation.token), (NOBODY, "a-guess")],
        "backup": [(ADMIN,)],
        **dict.fromkeys(["home", "account", "blank_sheet"], ((AUTHENTICATED,),)),
        **dict.fromkeys(["new_campaign", "add_samples", "quick_start"], ((AUTHENTICATED,),)),
        **dict.fromkeys(["campaign", "share", "campaign_stream"], ((GMS, campaign_id),)),
        "import_campaign": [(AUTHENTICATED,)],
        "export_campaign": [(OWNER, campaign_id)],
        "trash": [(AUTHENTICATED,)],
        **dict.fromkeys(["restore", "discard"], build_trash_rules(site)),
        "game_system": [(GMS, campaign_id)],
        "ledger": crawl_rules,
        "ledger_csv": [(GMS, campaign_id)],
        "party_sheet": [(GMS, campaign_id)],
        "add_co_gm": [(OWNER, campaign_id)],
        "remove_co_gm": [(GMS, campaign_id, site.users["co-GM"].pk)],
        **dict.fromkeys(["dungeon", "dungeon_dials"], ((GMS, site.dungeon.pk),)),
        "dungeon_timeline": [(GMS, site.dungeon.pk)],
        "import_dungeon": [(AUTHENTICATED,)],
        "import_into_campaign": [(GMS, campaign_id)],
        **dict.fromkeys(["import_into_dungeon", "undo_dungeon_import"], ((GMS, site.dungeon.pk),)),
        **{
            f"dungeon_{name}": [(GMS, site.dungeon.pk)]
            for name in ("areas", "connections", "map_visibility")
        },
        "edit_map_image": [(GMS, site.dungeon.pk, site.map_image.level_id)],
        "add": [(GMS, kind, getattr(site, name).pk) for kind, name in parent_names.items()],
        **dict.fromkeys(["edit", "change", "delete"], resource_rules),
        **dict.fromkeys(
            ["crawl", "log", "show_line", "recap", "print", "paste_table"], crawl_rules
        ),
        "act": [(NOBODY, 2**70, "end"), *((GMS, crawl_id, action) for action in ACTION_FORMS)],
        "preview": [(GMS, crawl_id, "pass_time")],
        **dict.fromkeys(["players", "players_stream"], token_rules + numbered_token_rules),
        "players_crawls": token_rules,
        "players_map": [(ANYONE, token, 1, 0), (NOBODY, token, 1, 1), (NOBODY, "a-guess", 1, 0)],
        **dict.fromkeys(["area_history", "area_suggestions", "command_index"], crawl_rules),
        "map_resource": [(GMS, site.dungeon.pk)],
        "map_image": [(GMS, site.dungeon.pk, site.map_image.digest)],
        "players_recap": numbered_token_rules,
        **dict.fromkeys(["tables:list", "tables:import", "tables:new"], ((AUTHENTICATED,),)),
        **dict.fromkeys(["tables:edit", "tables:roll", "tables:copy"], read_rules),
        **dict.fromkeys(["tables:text", "tables:archive", "tables:delete"], write_rules),
        "tables:export": [(OWNER, table_id, "md"), (AUTHENTICATED, library_id, "csv")],
        "tables:match": [(OWNER, table_id, "set"), (EDITORS, library_id, "remove")],
        **build_bestiary_access_rules(site),
        **build_admin_access_rules(site),
    }


def build_bestiary_access_rules(site):
    own_id, library_id = site.creature.pk, site.library_creature.pk
    read_rules = [
        (OWNER, "own", own_id),
        (NOBODY, "library", own_id),
        (AUTHENTICATED, "library", library_id),
    ]
    write_rules = [(OWNER, own_id), (EDITORS, library_id)]
    return {
        **{f"bestiary:{name}": [(AUTHENTICATED,)] for name in ("list", "generate", "new", "paste")},
        **dict.fromkeys(["bestiary:creature", "bestiary:copy"], read_rules),
        **dict.fromkeys(["bestiary:edit", "bestiary:delete"], write_rules),
    }


def build_trash_rules(site):
    roles_by_kind = {"campaign": OWNER, "dungeon": GMS, "table": EDITORS}
    return [(roles_by_kind[item.kind], item.kind, item.object_id) for item in site.trash_items]


def build_admin_access_rules(site):
    rules = {
        **dict.fromkeys(["admin:index", "admin:jsi18n", "admin:logout"], ((EDITORS,),)),
        **dict.fromkeys(["admin:password_change", "admin:password_change_done"], ((EDITORS,),)),
        "admin:app_list": [(EDITORS, "encounters_app"), (ADMIN, "crawl_site")],
        "admin:auth_user_password_change": [(ADMIN, site.users["owner"].pk)],
        "admin:encounters_app_encountertable_import": [(EDITORS,)],
        "admin:autocomplete": [(NOBODY,)],
        "admin:view_on_site": [
            (NOBODY, content_type.pk, site.invitation.pk)
            for content_type in ContentType.objects.all()
        ],
    }
    table_rules = [(EDITORS, site.library_table), (ADMIN, site.table)]
    for model_name, model_roles, object_rules in [
        ("encounters_app_encountertable", EDITORS, table_rules),
        (
            "encounters_app_creature",
            EDITORS,
            [(EDITORS, site.library_creature), (NOBODY, site.creature)],
        ),
        ("crawl_site_user", ADMIN, [(ADMIN, site.users["owner"])]),
        ("crawl_site_invitation", ADMIN, [(ADMIN, site.invitation)]),
        ("auth_group", ADMIN, [(ADMIN, site.users["table editor"].groups.get())]),
    ]:
        for view_name in ("changelist", "add"):
            rules[f"admin:{model_name}_{view_name}"] = [(model_roles,)]
        for view_name in ("change", "history", "delete"):
            rules[f"admin:{model_name}_{view_name}"] = [
                (roles, instance.pk) for roles, instance in object_rules
            ]
    return rules
