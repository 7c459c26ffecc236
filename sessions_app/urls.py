from django.urls import path

from sessions_app.views.campaigns import (
    areas,
    co_gms,
    dungeon_imports,
    editing,
    game_system,
    home,
    map_images,
    pages,
    party_sheet,
    timeline,
    transfer,
    trash,
)
from sessions_app.views.dashboard import commands, crawl, maps, paste_table, sharing
from sessions_app.views.players import maps as player_maps
from sessions_app.views.players import pages as player_pages
from sessions_app.views.players import recap as player_recap
from sessions_app.views.records import ledger, log, printing, recap

_DASHBOARD_PATTERNS = [
    path("crawls/<int:pk>/", crawl.show_dashboard, name="crawl"),
    path("crawls/<int:pk>/do/<slug:name>/", crawl.handle_action, name="act"),
    path("crawls/<int:pk>/preview/<slug:name>/", crawl.preview_action, name="preview"),
    path("crawls/<int:pk>/paste-table/", paste_table.paste_table, name="paste_table"),
    path("crawls/<int:pk>/area-history/", maps.show_area_history, name="area_history"),
    path("crawls/<int:pk>/area-suggestions/", maps.list_area_suggestions, name="area_suggestions"),
    path("crawls/<int:pk>/commands/", commands.show_command_index, name="command_index"),
    path("dungeons/<int:pk>/map-resource/", maps.show_map_resource, name="map_resource"),
    path("dungeons/<int:pk>/map-images/<slug:digest>/", maps.show_map_image, name="map_image"),
    path("campaigns/<int:pk>/share/", sharing.edit_sharing, name="share"),
    path("campaigns/<int:pk>/stream/", crawl.stream_campaign, name="campaign_stream"),
]

_PLAYER_PATTERNS = [
    path("p/<slug:player_token>/", player_pages.show_timeline, name="players"),
    path("p/<slug:player_token>/stream/", player_pages.open_stream, name="players_stream"),
    path("p/<slug:player_token>/crawls/", player_pages.list_crawls, name="players_crawls"),
    path(
        "p/<slug:player_token>/<int:number>/map/<int:index>/",
        player_maps.show_map_image,
        name="players_map",
    ),
    path("p/<slug:player_token>/<int:number>/", player_pages.show_timeline, name="players"),
    path(
        "p/<slug:player_token>/<int:number>/stream/",
        player_pages.open_stream,
        name="players_stream",
    ),
    path(
        "p/<slug:player_token>/<int:number>/recap/", player_recap.show_recap, name="players_recap"
    ),
]

_CAMPAIGN_PATTERNS = [
    path("", home.show_home, name="home"),
    path("campaigns/new/", home.add_campaign, name="new_campaign"),
    path("campaigns/samples/", home.add_samples, name="add_samples"),
    path("campaigns/import/", transfer.upload_campaign, name="import_campaign"),
    path("campaigns/<int:pk>/export/", transfer.download_campaign, name="export_campaign"),
    path("crawls/new/", home.add_crawl, name="quick_start"),
    path("campaigns/<int:pk>/", pages.show_campaign, name="campaign"),
    path("campaigns/<int:pk>/system/", game_system.save_game_system, name="game_system"),
    path("campaigns/<int:pk>/party/", party_sheet.edit_party_sheet, name="party_sheet"),
    path("campaigns/<int:pk>/co-gms/", co_gms.add_co_gm, name="add_co_gm"),
    path("campaigns/<int:pk>/remove/<int:user_pk>/", co_gms.remove_co_gm, name="remove_co_gm"),
    path("dungeons/<int:pk>/", pages.show_dungeon, name="dungeon"),
    path("dungeons/<int:pk>/dials/", editing.save_starting_dials, name="dungeon_dials"),
    path("dungeons/<int:pk>/timeline/", timeline.add_timeline, name="dungeon_timeline"),
    path("add/<slug:kind>/to/<int:parent_pk>/", editing.add_resource, name="add"),
    path("edit/<slug:kind>/<int:pk>/", editing.edit_resource, name="edit"),
    path("change/<slug:kind>/<int:pk>/", editing.change_resource, name="change"),
    path("trash/", trash.show_trash, name="trash"),
    path("trash/<slug:kind>/<int:pk>/restore/", trash.restore_object, name="restore"),
    path("trash/<slug:kind>/<int:pk>/discard/", trash.discard_object, name="discard"),
    path("delete/<slug:kind>/<int:pk>/", editing.delete_resource, name="delete"),
]

_DUNGEON_PATTERNS = [
    path("dungeons/import/", dungeon_imports.import_dungeon, name="import_dungeon"),
    path(
        "campaigns/<int:campaign_pk>/dungeons/import/",
        dungeon_imports.import_dungeon,
        name="import_into_campaign",
    ),
    path(
        "dungeons/<int:dungeon_pk>/import/",
        dungeon_imports.import_dungeon,
        name="import_into_dungeon",
    ),
    path(
        "dungeons/<int:pk>/import/undo/",
        dungeon_imports.undo_dungeon_import,
        name="undo_dungeon_import",
    ),
    path("dungeons/<int:pk>/areas/", areas.change_areas, name="dungeon_areas"),
    path("dungeons/<int:pk>/connections/", areas.change_connections, name="dungeon_connections"),
    path(
        "dungeons/<int:pk>/map-visibility/", areas.set_map_visibility, name="dungeon_map_visibility"
    ),
    path(
        "dungeons/<int:pk>/levels/<int:level_pk>/image/",
        map_images.edit_map_image,
        name="edit_map_image",
    ),
]

_RECORD_PATTERNS = [
    path("crawls/<int:pk>/log/", log.show_log, name="log"),
    path("crawls/<int:pk>/log/show/", log.change_entry_visibility, name="show_line"),
    path("crawls/<int:pk>/ledger/", ledger.handle_ledger, name="ledger"),
    path("campaigns/<int:pk>/ledger.csv", ledger.download_ledger, name="ledger_csv"),
    path("crawls/<int:pk>/recap/", recap.show_recap, name="recap"),
    path("crawls/<int:pk>/print/", printing.show_crawl_sheet, name="print"),
    path("blank-sheet/", printing.show_blank_sheet, name="blank_sheet"),
]

urlpatterns = [
    *_DASHBOARD_PATTERNS,
    *_PLAYER_PATTERNS,
    *_CAMPAIGN_PATTERNS,
    *_DUNGEON_PATTERNS,
    *_RECORD_PATTERNS,
]
