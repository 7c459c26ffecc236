"""A write to a table increments the version of each campaign that can use it."""

from dataclasses import replace

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from encounters_app.common.errors import InputError
from encounters_app.services.tables import copy_table, delete_tables, save_table
from sessions_app.models import Campaign
from sessions_app.services.locking import campaign_changed
from tests.support.factories import CampaignFactory, DungeonFactory, TableFactory
from tests.support.forms import submit_form

ADMIN_URL = "/admin/encounters_app/encountertable/"


@pytest.fixture
def campaigns(gm):
    """Two campaigns of `gm`, and one of another GM."""
    return [CampaignFactory(owner=gm), CampaignFactory(owner=gm, name="B"), CampaignFactory()]


@pytest.fixture
def measure_increments(campaigns, django_capture_on_commit_callbacks):
    """A function that runs and commits `write`, and returns each campaign's version increment."""

    def get_versions():
        return [Campaign.objects.get(pk=campaign.pk).version for campaign in campaigns]

    def measure_write(write):
        old_versions = get_versions()
        with django_capture_on_commit_callbacks(execute=True):
            write()
        return [new - old for old, new in zip(old_versions, get_versions(), strict=True)]

    return measure_write


def resave_table(table, **changes):
    save_table(replace(table.to_draft(), **changes), owner_id=table.owner_id, existing=table)


@pytest.mark.parametrize(
    "write",
    [
        resave_table,
        lambda table: copy_table(table, owner_id=table.owner_id),
        lambda table: delete_tables([table]),
    ],
    ids=["save", "copy", "delete"],
)
@pytest.mark.parametrize(("is_library", "expected"), [(False, [1, 1, 0]), (True, [1, 1, 1])])
def test_table_write_increments_affected_campaigns(
    gm, measure_increments, write, is_library, expected
):
    table = TableFactory(owner=None if is_library else gm)
    assert measure_increments(lambda: write(table)) == expected


def test_owner_change_increments_campaigns_of_both_owners(gm, campaigns, measure_increments):
    table = TableFactory(owner=gm)
    new_owner_id = campaigns[2].owner_id
    increments = measure_increments(
        lambda: save_table(table.to_draft(), owner_id=new_owner_id, existing=table)
    )
    assert increments == [1, 1, 1]


def test_rejected_write_increments_nothing(gm, gm_client, campaigns, measure_increments):
    table = DungeonFactory(campaign=campaigns[0], table=TableFactory(owner=gm)).table
    TableFactory(owner=gm, name="Mill")

    def attempt_writes():
        with pytest.raises(InputError, match="already"):
            resave_table(table, name="Mill")
        assert gm_client.post(f"/tables/{table.pk}/delete/").status_code == 409

    assert measure_increments(attempt_writes) == [0, 0, 0]


def test_import_of_many_tables_increments_once(measure_increments, tmp_path):
    file = tmp_path / "tables.md"
    file.write_text("# Loft\n1. Owls\n2. Dust\n# Cellar\n1. Mould\n2. Rats")
    assert measure_increments(lambda: call_command("import_tables", file)) == [1, 1, 1]


def test_admin_writes_increment_affected_campaigns(admin_client, gm, measure_increments):
    first, second = TableFactory.create_batch(2, owner=gm)
    page = admin_client.get(f"{ADMIN_URL}{first.pk}/change/")
    bulk_delete = {"action": "delete_selected", "_selected_action": second.pk, "post": "yes"}
    for write in (
        lambda: submit_form(admin_client, page, name="Mill"),
        lambda: admin_client.post(f"{ADMIN_URL}{first.pk}/delete/", {"post": "yes"}),
        lambda: admin_client.post(ADMIN_URL, bulk_delete),
    ):
        assert measure_increments(write) == [1, 1, 0]
    assert not gm.tables.exists()


def test_table_write_sends_campaign_changed(gm, campaigns, measure_increments):
    campaign_ids = []

    def record_campaign_id(campaign_id, **kwargs):
        campaign_ids.append(campaign_id)

    campaign_changed.connect(record_campaign_id)
    try:
        measure_increments(lambda: resave_table(TableFactory(owner=gm)))
    finally:
        campaign_changed.disconnect(record_campaign_id)
    assert sorted(campaign_ids) == [campaigns[0].pk, campaigns[1].pk]


def test_query_count_is_independent_of_campaign_count(measure_increments):
    query_counts = []
    for added_count in (0, 10):
        CampaignFactory.create_batch(added_count)
        with CaptureQueriesContext(connection) as queries:
            measure_increments(lambda: resave_table(TableFactory()))
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]
