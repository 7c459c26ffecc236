"""The ledger: the note box, the dashboard's card, the page, the recaps and the CSV file."""

import csv

import pytest
from django.test import Client

from sessions_app.models import Campaign
from sessions_app.selectors.ledger import get_current_haul, get_loot_entries
from sessions_app.selectors.ledger_totals import LedgerTotals
from tests.support.archives import export_bytes, import_bytes
from tests.support.dashboard import DashboardClient, build_url, get_text, parse_html
from tests.support.factories import AreaFactory, CharacterFactory, CrawlFactory

pytestmark = pytest.mark.database


@pytest.fixture
def dashboard(gm):
    crawl = CrawlFactory(dungeon__campaign__owner=gm, dungeon__dials_json={"mode": "ticking"})
    for name in ("Issa", "Odo", "Wren", "Brannoc"):
        CharacterFactory(campaign=crawl.campaign, name=name)
    return DashboardClient(crawl).perform_action("party", **{"area-all": "Vestry"})


def get_ledger_texts(dashboard):
    return [entry.text for entry in get_loot_entries(dashboard.context)]


def request_ledger(dashboard, query="", **fields):
    url = build_url("ledger", dashboard.crawl.pk) + query
    response = (
        dashboard.client.post(url, fields, follow=True) if fields else dashboard.client.get(url)
    )
    return parse_html(response)


def get_players_recap(dashboard, **query):
    return Client().get(build_url("players_recap", dashboard.crawl.campaign.player_token, 1), query)


def read_players_haul(dashboard):
    return " ".join(map(get_text, parse_html(get_players_recap(dashboard)).select(".haul")))


def test_note_box_records_loot_and_players_see_only_coins_and_names(dashboard):
    assert not dashboard.perform_action("note", text="the toll is 5 gp").find_element("#haul")
    dashboard.perform_action("note", text="100 gp, silver ladle (25 gp), 450 xp")
    assert dashboard.read_text("#haul") == "Tonight 125 gp · 450 XP"
    entries = get_loot_entries(dashboard.context)
    assert {(entry.stretch_number, entry.loot.area_name) for entry in entries} == {(1, "Vestry")}
    timeline_text = dashboard.read_players_text()
    assert "Found silver ladle" in timeline_text
    assert not any(secret in timeline_text for secret in ("25", "450", "toll", "Vestry"))
    assert read_players_haul(dashboard) == "Haul: 100 gp · silver ladle"
    assert (
        "**Haul:** 100 gp · silver ladle\n"
        in get_players_recap(dashboard, format="md").getvalue().decode()
    )
    gm_recap = parse_html(dashboard.client.get(build_url("recap", dashboard.crawl.pk)))
    assert get_text(gm_recap.select_one(".haul")) == "Haul: 100 gp · silver ladle (25 gp) · 450 XP"


def test_note_buttons_override_default_visibility_of_loot(dashboard):
    dashboard.perform_action("note", text="7 gp, cup (3 gp)", is_secret="on")
    dashboard.perform_action("note", text="ring (9 gp), 20 xp", is_public="on")
    assert read_players_haul(dashboard) == "Haul: ring (9 gp) · 20 XP"


def test_note_on_future_stretch_is_not_loot(dashboard):
    assert get_ledger_texts(dashboard.perform_action("note", 9, text="120 gp")) == []


def test_typed_loot_survives_undo_and_follows_its_course(dashboard):
    dashboard.perform_action("end").perform_action("note", text="1 gp").perform_action("undo")
    assert dashboard.read_text("#haul") == "Tonight 1 gp"
    dashboard.perform_action("short_rest").perform_action("note", text="20 gp")
    assert dashboard.read_text("#haul") == "Tonight 21 gp"
    assert get_ledger_texts(dashboard.perform_action("restore_course")) == ["Found 1 gp"]
    assert dashboard.perform_action("restore_course").read_text("#haul") == "Tonight 21 gp"


def test_card_reads_only_open_game_session(dashboard, django_assert_num_queries):
    context = dashboard.context
    with django_assert_num_queries(0):
        assert get_current_haul(context) is None
    dashboard.perform_action("end").perform_action("note", text="5 gp").perform_action("wrap_up")
    assert not dashboard.find_element("#haul")
    assert dashboard.perform_action("note", text="2 gp").read_text("#haul") == "Tonight 2 gp"
    context = dashboard.context
    assert context.game_system
    with django_assert_num_queries(2):
        get_current_haul(context)


def test_ledger_page_totals_game_sessions_and_campaign(dashboard):
    other_crawl = CrawlFactory(dungeon=dashboard.crawl.dungeon)
    DashboardClient(other_crawl).perform_action("note", text="2 pp")
    dashboard.perform_action("end").perform_action("wrap_up").perform_action("note", text="8 xp")
    page = request_ledger(dashboard, "?session=1", text="101 gp and 5 sp, rope")
    assert [get_text(row) for row in page.select("#totals tbody tr")] == [
        "Game session 2 0 gp 0 gp 8 2 XP each",
        "Game session 1 101 gp 5 sp 0 gp 0 25 gp 3 sp 7 cp each, with 2 cp over",
        "This crawl 101 gp 5 sp 0 gp 8 25 gp 3 sp 7 cp each, with 2 cp over · 2 XP each",
        "Campaign 2 pp 101 gp 5 sp 0 gp 8 30 gp 3 sp 7 cp each, with 2 cp over · 2 XP each",
    ]


def test_ledger_page_links_to_older_game_sessions_and_their_csv(dashboard):
    for number in range(1, 8):
        dashboard.perform_action("note", text=f"{number} gp").perform_action("end")
        dashboard.perform_action("wrap_up")

    def follow_link(page, text):
        link = next(link for link in page.select("a") if get_text(link) == text)
        return link["href"].partition("#")[0]

    def read_coins(page):
        return [get_text(cell) for cell in page.select("#totals th + td")]

    newest_page = request_ledger(dashboard)
    assert read_coins(newest_page) == [f"{gp} gp" for gp in (0, 7, 6, 5, 4, 3, 28, 28)]
    assert "Newer" not in get_text(newest_page)
    page = request_ledger(dashboard, follow_link(newest_page, "Older game sessions"))
    assert read_coins(page) == ["2 gp", "1 gp", "28 gp", "28 gp"]
    assert "Older" not in get_text(page)
    newer_page = request_ledger(dashboard, follow_link(page, "Newer game sessions"))
    assert read_coins(newer_page) == read_coins(newest_page)
    response = dashboard.client.get(follow_link(page, "CSV of Game session 2"))
    (row,) = csv.DictReader(response.content.decode("utf-8-sig").splitlines())
    assert (row["Game session"], row["Entry"], row["gp"]) == ("2", "Found 2 gp", "2")


def test_ledger_page_saves_checkpoint_after_reading_many_entries(dashboard):
    for _ in range(5):
        dashboard.perform_action("note", text=", ".join(["cup (2 gp)"] * 30)).perform_action("end")
    dashboard.perform_action("note", text="lost cup (9 gp)")
    for expected_count in (151, 1):
        (ledger,) = LedgerTotals(dashboard.crawl.campaign).ledgers
        assert len(ledger.recent_entries) == expected_count
        assert "Campaign 0 gp 298 gp" in get_text(request_ledger(dashboard).select_one("#totals"))


def test_ledger_page_shows_edits_and_deletes_entry(dashboard):
    dashboard.perform_action("note", text="cup (3 gp)")
    entry_id = dashboard.get_entry_id("Found cup (3 gp)")
    request_ledger(dashboard, show=entry_id)
    assert read_players_haul(dashboard) == "Haul: cup (3 gp)"
    query = f"?edit={entry_id}"
    page = request_ledger(dashboard, query, **{"edit-text": "cup (0.001 gp)"})
    assert page.select_one("[name=edit-text]")["value"] == "cup (0.001 gp)"
    assert "not loot" in get_text(page.select_one(".error"))
    page = request_ledger(
        dashboard, query, **{"edit-text": "grail (30 gp)", "edit-area_name": "Nave"}
    )
    assert "Found grail (30 gp) Stretch 1 · Nave value secret" in get_text(page)
    assert read_players_haul(dashboard) == "Haul: grail"
    assert "Deleted “Found grail (30 gp)”" in get_text(
        request_ledger(dashboard, query, delete=entry_id)
    )
    assert get_ledger_texts(dashboard) == []


def test_old_school_awards_xp_for_each_gp_once(dashboard):
    dashboard.perform_action("note", text="2 pp, cup (5 gp), spent 3 gp")
    assert not request_ledger(dashboard).select("[name=award]")
    Campaign.objects.update(game_system="old_school")
    assert (
        get_text(request_ledger(dashboard).select_one("[name=award]")) == "Award 15 XP for treasure"
    )
    request_ledger(dashboard, award="on")
    assert "already earned" in get_text(request_ledger(dashboard, award="on"))
    assert get_current_haul(dashboard.context).xp == 15


def test_csv_has_summable_amounts_and_no_formula(dashboard):
    dashboard.perform_action("party", **{"area-all": "@Nave"})
    dashboard.perform_action("note", text="loot: =SUM+x (2.5 gp), 9 xp, spent 1 sp")
    response = dashboard.client.get(build_url("ledger_csv", dashboard.crawl.campaign_id))
    rows = csv.DictReader(response.content.decode("utf-8-sig").splitlines())
    assert [[row[key] for key in ("Area", "Item", "sp", "Value in gp", "XP")] for row in rows] == [
        ["'@Nave", "'=SUM+x", "", "2.5", ""],
        ["'@Nave", "", "", "", "9"],
        ["'@Nave", "", "-1", "-0.1", ""],
    ]


def test_campaign_file_keeps_ledger(dashboard, gm):
    dashboard.perform_action("note", text="5 gp, cup (3 gp), 9 xp")
    campaign = import_bytes(export_bytes(dashboard.crawl.campaign), gm)
    assert LedgerTotals(campaign).campaign_haul.summary == "5 gp · cup (3 gp) · 9 XP"


def test_fight_offers_xp_once_and_undo_takes_it_back(dashboard):
    dashboard.perform_action("end_with_fight").perform_action("reinforce", text="3 skeletons")
    keys = [dashboard.find_combatant(f"Skeleton {number}").key for number in (1, 2)]
    dashboard.perform_action("damage", amount="99", keys=keys).perform_action("end_fight")
    assert dashboard.read_text("#fight-outcome button").startswith("Add 100 XP")
    assert dashboard.perform_action("take_xp").read_text("#haul") == "Tonight 100 XP"
    assert not dashboard.find_element("#fight-outcome button")
    assert dashboard.post_action("take_xp").status_code == 422
    (entry,) = get_loot_entries(dashboard.context)
    assert (entry.stretch_number, entry.loot.area_name, entry.is_public) == (1, "Vestry", False)
    dashboard.perform_action("undo").perform_action("undo").perform_action("end_fight")
    assert LedgerTotals(dashboard.crawl.campaign).campaign_haul.xp == 0
    assert dashboard.perform_action("restore_course").read_text("#haul") == "Tonight 100 XP"


def test_loot_in_area_text_is_taken_once_in_all_crawls_until_undone(dashboard, gm):
    notes = "It holds 5 gp, 2d6x10 sp and a **silver censer** (40 gp).\n\nBelow lie 5 gp."
    area = AreaFactory(dungeon=dashboard.crawl.dungeon, key="3", name="Crypt", notes=notes)
    dashboard.perform_action("move_here", area.pk)

    def read_offers(client):
        buttons = parse_html(client.response).select("[formaction$='take_loot/']")
        return [(button.text, button["value"]) for button in buttons]

    offers = read_offers(dashboard)
    assert [label for label, _ in offers] == ["5 gp", "2d6x10 sp", "(40 gp)", "5 gp"]
    dashboard.perform_action("take_loot", offers[0][1]).perform_action("take_loot", offers[2][1])
    assert read_offers(dashboard) == offers[1::2]
    assert "It holds 5 gp (taken)" in dashboard.read_text("#area-notes")
    assert get_ledger_texts(dashboard) == ["Found 5 gp", "Found silver censer (40 gp)"]
    assert get_loot_entries(dashboard.context)[0].loot.area_name == area.title
    assert read_players_haul(dashboard) == "Haul: 5 gp · silver censer"
    assert dashboard.post_action("take_loot", offers[0][1]).status_code == 422
    other = DashboardClient(CrawlFactory(dungeon=area.dungeon)).perform_action("move_here", area.pk)
    assert read_offers(other) == offers[1::2]
    assert read_offers(dashboard.perform_action("undo")) == offers[1:]
    campaign = import_bytes(export_bytes(dashboard.crawl.campaign), gm)
    assert len(read_offers(DashboardClient(campaign.crawls.get(number=1)).open_page())) == 3


@pytest.mark.parametrize(
    ("text", "is_public"),
    [
        ("abbot swapped censer (40 gp)", False),
        ("found abbot’s silver censer (40 gp)", True),
        ("a censer of true silver (40 gp)", True),
    ],
)
def test_note_publishes_item_only_if_it_cannot_be_sentence(dashboard, text, is_public):
    dashboard.perform_action("note", text=text)
    assert ("censer" in dashboard.read_players_text()) is is_public
