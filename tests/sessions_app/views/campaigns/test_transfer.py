"""Export and import through the pages and the commands."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from sessions_app.models import Campaign
from sessions_app.views.campaigns import transfer
from tests.support.archives import export_bytes
from tests.support.dashboard import build_url
from tests.support.factories import CampaignFactory, CrawlFactory, UserFactory


def upload_campaign(client, content):
    data = {"file": SimpleUploadedFile("saved.stretchkeeper", content)}
    return client.post(build_url("import_campaign"), data, follow=True).text


def test_downloaded_file_imports_as_new_campaign(gm_client, gm):
    campaign = CrawlFactory(dungeon__campaign__owner=gm).campaign
    response = gm_client.get(build_url("export_campaign", campaign.pk))
    assert "salt-and-cinder.stretchkeeper" in response["Content-Disposition"]
    assert "Imported “Salt and Cinder (2)”" in upload_campaign(gm_client, response.getvalue())
    assert [campaign.crawls.count() for campaign in gm.campaigns.all()] == [1, 1]


def test_upload_names_cause_of_refusal(gm_client, monkeypatch):
    assert "“saved.stretchkeeper” is not a Stretchkeeper" in upload_campaign(gm_client, b"notes")
    monkeypatch.setattr(transfer, "MAX_UPLOAD_BYTES", 1)
    assert "“saved.stretchkeeper” is too large" in upload_campaign(gm_client, b"notes")
    assert (
        "Choose a campaign file" in gm_client.post(build_url("import_campaign"), follow=True).text
    )


def test_commands_export_and_import_for_first_admin_or_named_owner(gm, tmp_path):
    campaign, path = CrawlFactory(dungeon__campaign__owner=gm).campaign, tmp_path / "saved"
    admin, _ = UserFactory.create_batch(2, is_superuser=True)
    call_command("export_campaign", "salt and cinder", path)
    call_command("import_campaign", path)
    assert export_bytes(admin.campaigns.get()) == export_bytes(campaign)
    call_command("import_campaign", path, owner=gm.username)
    assert gm.campaigns.count() == 2

    with pytest.raises(CommandError, match="2 campaigns are named"):
        call_command("export_campaign", campaign.name, path)
    call_command("export_campaign", campaign.name, path, owner=admin.username)
    assert list(tmp_path.iterdir()) == [path]


def test_commands_name_cause_of_failure(gm, tmp_path):
    name, path = CampaignFactory(owner=gm).name, tmp_path / "notes.txt"
    path.write_text("notes")
    for arguments, expected_message in [
        (["export_campaign", name, path], "exists and is not a campaign file"),
        (["export_campaign", name, tmp_path / "missing" / "file"], "Cannot write"),
        (["export_campaign", "Unknown", path], "no campaign named “Unknown”"),
        (["import_campaign", path], "no admin yet"),
        (["import_campaign", path, "--owner", "nobody"], "no user named “nobody”"),
        (["import_campaign", tmp_path / "missing", "--owner", gm.username], "Cannot read"),
        (["import_campaign", path, "--owner", gm.username], "notes.txt” is not a Stretchkeeper"),
    ]:
        with pytest.raises(CommandError, match=expected_message):
            call_command(*arguments)
    assert (path.read_text(), Campaign.objects.count()) == ("notes", 1)
