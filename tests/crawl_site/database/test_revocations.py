"""`restore` does not revive access that ended after the backup."""

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from crawl_site.data_directory import DATABASE_FILENAME
from crawl_site.database.backup import write_backup
from crawl_site.database.restore import restore_backup
from crawl_site.models import Invitation
from sessions_app.models import Campaign, TrashItem
from sessions_app.services.samples import create_sample_campaign
from sessions_app.services.sharing import rotate_player_token, update_sharing
from sessions_app.services.trash.deletion import move_to_trash
from sessions_app.services.trash.restoring import restore_item
from tests.support.factories import CampaignFactory, UserFactory


def list_link_statuses(tokens):
    return [Client().get(f"/p/{token}/").status_code for token in tokens]


def test_restore_keeps_revoked_links_invitations_and_accounts_revoked(stored_campaign, tmp_path):
    owner, co_gm, removed_co_gm = stored_campaign.owner, UserFactory(), UserFactory()
    stored_campaign.co_gms.add(co_gm, removed_co_gm)
    replaced, unrecorded, disabled, deleted, replaced_and_deleted = campaigns = [
        create_sample_campaign(owner).campaign for _ in range(5)
    ]
    old_tokens = [campaign.player_token for campaign in [stored_campaign, *campaigns]]
    unused, withdrawn = (Invitation.objects.create(created_by=owner) for _ in range(2))
    client = Client()
    client.force_login(owner)
    write_backup(tmp_path / "backup")

    rotate_player_token(replaced)
    # As version 0.1 or another host does, with no entry in this host's journal.
    Campaign.objects.filter(pk=unrecorded.pk).update(player_token="newer", name="Renamed")
    update_sharing(disabled, is_link_enabled=False)
    rotate_player_token(replaced_and_deleted)
    Campaign.objects.filter(pk__in=[deleted.pk, replaced_and_deleted.pk]).delete()
    with connection.cursor() as cursor:  # Also with no entry in the journal.
        cursor.execute("DELETE FROM crawl_site_invitation WHERE id = %s", [withdrawn.pk])
    stored_campaign.co_gms.remove(removed_co_gm)
    removed_co_gm.is_active = False
    removed_co_gm.save()
    owner.set_password("a newer password")
    owner.save()

    for _ in range(2):
        restore_backup(tmp_path / "backup")
        assert list_link_statuses(old_tokens) == [200, 404, 404, 404, 200, 404]
        assert list_link_statuses([replaced.player_token, "newer"]) == [200, 200]
    assert list(Invitation.objects.filter(created_by=owner)) == [unused]
    assert not Session.objects.exists()
    assert client.get("/account/").status_code == 302
    assert list(stored_campaign.co_gms.all()) == [co_gm]
    for user in (owner, removed_co_gm):
        user.refresh_from_db()
    assert owner.check_password("a newer password")
    assert (owner.is_active, removed_co_gm.is_active) == (True, False)


def test_restore_revokes_link_and_co_gms_of_trashed_campaign(stored_campaign, tmp_path):
    stored_campaign.co_gms.add(UserFactory())
    move_to_trash(stored_campaign)
    write_backup(tmp_path / "backup")
    restore_backup(tmp_path / "backup")
    campaign = restore_item(TrashItem.objects.get())
    assert list_link_statuses([stored_campaign.player_token, campaign.player_token]) == [404, 200]
    assert not campaign.co_gms.exists()


def test_restore_over_corrupt_database_keeps_links_revoked(stored_campaign, settings, tmp_path):
    replaced, disabled, enabled_again = campaigns = CampaignFactory.create_batch(3)
    tokens = [campaign.player_token for campaign in [stored_campaign, *campaigns]]
    owner = stored_campaign.owner
    unused, withdrawn = (Invitation.objects.create(created_by=owner) for _ in range(2))
    write_backup(tmp_path / "backup")
    withdrawn.delete()
    rotate_player_token(replaced)
    update_sharing(disabled, is_link_enabled=False)
    for is_enabled in (False, True):
        update_sharing(enabled_again, is_link_enabled=is_enabled)
    connection.close()
    (settings.DATA_DIR / DATABASE_FILENAME).write_text("corrupt" * 100)
    restore_backup(tmp_path / "backup")
    assert list_link_statuses(tokens) == [200, 404, 404, 200]
    assert list(Invitation.objects.filter(created_by=owner)) == [unused]


@pytest.mark.parametrize("has_same_owner", [True, False])
def test_restore_ignores_other_campaign_with_reused_id(stored_campaign, tmp_path, has_same_owner):
    campaign = CampaignFactory(name="First")
    write_backup(tmp_path / "backup")
    Campaign.objects.filter(pk=campaign.pk).delete()
    values = {"owner": campaign.owner, "name": "Second"} if has_same_owner else {"name": "First"}
    other = CampaignFactory(pk=campaign.pk, **values)
    restore_backup(tmp_path / "backup")
    assert list_link_statuses([campaign.player_token, other.player_token]) == [200, 404]
