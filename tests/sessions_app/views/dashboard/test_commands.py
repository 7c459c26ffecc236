"""The command palette's index, and the hints."""

from sessions_app.services.samples import create_sample_campaign
from tests.support.dashboard import DashboardClient, build_url, parse_html
from tests.support.factories import TableFactory, UserFactory


def test_command_index_lists_only_readable_tables_and_rolls_each(dashboard):
    owner = dashboard.crawl.campaign.owner
    TableFactory(owner=owner, name="Omens", rows=[(1, 6, "An own omen")])
    TableFactory(name="Omens", rows=[(1, 6, "A library omen")])
    TableFactory(owner=owner, name="Omens <b>[old]")
    TableFactory(owner=owner, name="Omens, archived", is_archived=True)
    TableFactory(owner=UserFactory(), name="Omens of another GM")
    index = parse_html(dashboard.client.get(build_url("command_index", dashboard.crawl.pk)))
    names = sorted(link.text for link in index.select("a") if "Omens" in link.text)
    assert names == ["Omens", "Omens", "Omens <b>[old]"]
    for button in index.select("button[value*=Omens]"):
        dashboard.perform_action("roll_table", button["value"])
    results = {text.rpartition(": ")[2] for text in dashboard.log_texts if "Omens" in text}
    assert results == {"An own omen", "A library omen"}


def test_hints_appear_only_in_sample_campaign(dashboard):
    sample = DashboardClient(create_sample_campaign(UserFactory()))
    for client, expected_count in ((dashboard, 0), (sample, 4)):
        page = parse_html(client.client.get(build_url("crawl", client.crawl.pk)))
        assert len(page.select("#hints p")) == expected_count
