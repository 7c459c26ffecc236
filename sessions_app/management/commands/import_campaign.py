from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AbstractBaseUser
from django.core.management import BaseCommand, CommandError

from encounters_app.common.errors import InputError
from sessions_app.services.archive.importing import COMMAND_LIMITS, import_campaign


class Command(BaseCommand):
    help = "Create a new campaign from a file that Export or export_campaign wrote."
    requires_system_checks = []  # They would import every view.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", metavar="USERNAME", help="default: the first admin")

    def handle(self, *args: Any, file: Path, owner: str | None, **options: Any) -> None:
        user = find_owner(owner)
        try:
            with file.open("rb") as source:
                result = import_campaign(
                    source, filename=str(file), owner_id=user.pk, limits=COMMAND_LIMITS
                )
        except OSError as error:
            raise CommandError(f"Cannot read {file} ({error.strerror}).") from error
        except InputError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"{result.message} Its owner is {user.get_username()}.")


def find_owner(owner: str | None) -> AbstractBaseUser:
    """Return the user named `owner`, by default the first admin, or raise `CommandError`."""
    users = get_user_model().objects.all()
    users = users.filter(username=owner) if owner else users.filter(is_superuser=True)
    if not (user := users.order_by("-is_active", "pk").first()):
        raise CommandError(
            f"There is no user named “{owner}”."
            if owner
            else "There is no admin yet. Start Stretchkeeper and create the first account."
        )
    return user
