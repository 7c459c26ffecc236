from argparse import ArgumentParser
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.management import BaseCommand, CommandError

from encounters_app.common.text import format_list
from encounters_app.domain.drafts import get_name_key
from sessions_app.models import Campaign
from sessions_app.services.archive.exporting import export_campaign
from sessions_app.services.archive.file_format import has_valid_header


class Command(BaseCommand):
    help = "Save one campaign, with its history and the tables that it uses, to a file."
    requires_system_checks = []  # They would import every view.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the campaign's name")
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", metavar="USERNAME", help="if several GMs use that name")

    def handle(self, *args: Any, name: str, file: Path, owner: str | None, **options: Any) -> None:
        campaign = find_campaign(name, owner)
        try:
            if file.exists() and not file.is_file():
                raise CommandError(f"{file} is not a regular file.")
            if file.exists() and file.stat().st_size:
                with file.open("rb") as existing:
                    if not has_valid_header(existing):
                        raise CommandError(f"{file} exists and is not a campaign file.")
            _write_atomically(campaign, file)
        except OSError as error:
            raise CommandError(f"Cannot write {file} ({error.strerror}).") from error
        self.stdout.write(f"Exported “{campaign}” to {file}")


def find_campaign(name: str, username: str | None) -> Campaign:
    """Return the only campaign called `name`, of `username` if given, or raise `CommandError`."""
    campaigns = Campaign.objects.select_related("owner")
    if username:
        campaigns = campaigns.filter(owner__username=username)
    matches = [campaign for campaign in campaigns if campaign.name == name] or [
        campaign for campaign in campaigns if get_name_key(campaign.name) == get_name_key(name)
    ]
    if not matches:
        raise CommandError(f"There is no campaign named “{name}”.")
    if len(matches) > 1:
        owners = format_list([campaign.owner.get_username() for campaign in matches])
        raise CommandError(
            f"{len(matches)} campaigns are named “{name}” (owners: {owners}). "
            "Pass --owner, or rename one."
        )
    return matches[0]


def _write_atomically(campaign: Campaign, path: Path) -> None:
    with NamedTemporaryFile(dir=path.parent, prefix=".export-", delete_on_close=False) as output:
        export_campaign(campaign.pk, output)
        output.close()
        Path(output.name).replace(path)
