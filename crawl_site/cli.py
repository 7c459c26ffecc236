"""The `stretchkeeper` command, which runs the server or a Django management command."""

import argparse
import gc
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
lazy import webbrowser
lazy from importlib.metadata import version

lazy import django
lazy import segno
lazy from django.conf import settings
lazy from django.core.management import CommandError, execute_from_command_line
lazy from django.db import Error as DatabaseError
lazy from django.db import connection, connections

from crawl_site.data_directory import SERVER_LOCK_FILENAME, hold_file_lock
from crawl_site.lazy_imports import enable_lazy_imports
from crawl_site.server.addresses import LAN_URL_VARIABLE, list_lan_addresses
from crawl_site.server.signals import raise_interrupt_on_termination
from encounters_app.common.text import collapse_whitespace
lazy from crawl_site.database.checkpoint import checkpoint_and_disconnect
lazy from crawl_site.database.migration import migrate_database
lazy from crawl_site.database.schema import reject_newer_schema
lazy from crawl_site.database.temporary_files import delete_orphaned_files
lazy from crawl_site.server.runner import create_listener, run_uvicorn
lazy from crawl_site.server.static_files import collect_static_files

# Must stay lazy: they import models, which needs django.setup() first.
lazy from crawl_site.services.invitations import get_or_create_first_run_invitation
lazy from crawl_site.session_store import SessionStore

# These query the models, so a new or outdated database is migrated first.
_COMMANDS_NEEDING_SCHEMA = {
    "export_campaign",
    "import_campaign",
    "import_dungeon",
    "import_tables",
    "changepassword",
    "createsuperuser",
    "axes_reset",
}
_COMMANDS_HELP = """\
commands:
  import_dungeon FILE        import a room key, or a Watabou or donjon file
  import_tables FILE         import encounter tables into the shared library
  export_campaign NAME FILE  save one campaign to a file
  import_campaign FILE       create a campaign from such a file
  backup FILE                save every account, campaign and table
  restore FILE               replace everything with a backup
  changepassword USERNAME    set a forgotten password

`stretchkeeper COMMAND --help` describes one, and `stretchkeeper help` also
lists Django's commands."""
_READ_ONLY_FLAGS = {"--dry-run", "--help", "-h"}
_STARTUP_GC_THRESHOLD = 200_000


def main() -> None:
    """Run the management command named in `sys.argv`, or the server if there is none."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "crawl_site.settings"
    enable_lazy_imports()
    # Start-up allocates almost no garbage. `asgi.py` restores the default threshold.
    gc.set_threshold(_STARTUP_GC_THRESHOLD)
    if len(sys.argv) > 1 and not sys.argv[1].startswith("-"):
        run_management_command(["stretchkeeper", *sys.argv[1:]])
    else:
        with _exit_on_error(), suppress(KeyboardInterrupt):
            _run_server(_build_parser().parse_args())


def run_management_command(argv: list[str]) -> None:
    """Run the command named by `argv[1]`, after migrating the database if it needs that."""
    with _exit_on_error():
        if _COMMANDS_NEEDING_SCHEMA.intersection(argv[1:2]) and _READ_ONLY_FLAGS.isdisjoint(argv):
            django.setup()
            _migrate_and_report()
        elif argv[1:2] in (["migrate"], ["runserver"]):
            django.setup()
            reject_newer_schema(connection)
        execute_from_command_line(argv)


@contextmanager
def _exit_on_error() -> Iterator[None]:
    """Turn a command error or a database error into a one-line message and exit code 1."""
    try:
        yield
    except CommandError as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(f"Cannot use the database: {collapse_whitespace(str(error))}")


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stretchkeeper",
        description="Runs a dungeon for tabletop game masters: the clock, the map, the fight and\n"
        "the loot. With no command, it starts the server and opens a browser.",
        epilog=_COMMANDS_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--port", type=_build_int_parser(0, 65535), default=8000, metavar="N", help="default: 8000"
    )
    parser.add_argument(
        "--lan", action="store_true", help="let other devices on your network connect"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--workers",
        type=_build_int_parser(1, 64),
        default=1,
        metavar="N",
        help="processes; default: 1",
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="show the version")
    return parser


class _VersionAction(argparse.Action):
    """Unlike `action="version"`, reads the package's metadata only when the flag is given."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, version("stretchkeeper"))
        parser.exit()


def _build_int_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    def parse_int(text: str) -> int:
        try:
            value = int(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"invalid number value: {text!r}") from None
        if not minimum <= value <= maximum:
            raise argparse.ArgumentTypeError(f"must be from {minimum} to {maximum}")
        return value

    return parse_int


def _run_server(options: argparse.Namespace) -> None:
    raise_interrupt_on_termination()
    listener = create_listener(options.port, is_lan=options.lan)
    os.environ[LAN_URL_VARIABLE] = _build_lan_url(listener) if options.lan else ""
    django.setup()
    with hold_file_lock(settings.DATA_DIR / SERVER_LOCK_FILENAME, is_shared=True):
        try:
            delete_orphaned_files()
            _migrate_and_report()
            collect_static_files()
        except OSError as error:
            sys.exit(f"Cannot write to the data directory {settings.DATA_DIR} ({error.strerror}).")
        with suppress(DatabaseError):  # With a full disk, the server can still serve reads.
            SessionStore.clear_expired()
        start_url = _print_banner(f"http://127.0.0.1:{listener.getsockname()[1]}")
        connections.close_all()
        if not options.no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[start_url], daemon=True).start()
        try:
            run_uvicorn(listener, worker_count=options.workers)
        finally:  # A second Ctrl-C skips the workers' own checkpoints.
            checkpoint_and_disconnect()


def _migrate_and_report() -> None:
    if backup_path := migrate_database():
        print(f"The database was upgraded. A backup from before is kept as {backup_path}")


def _build_lan_url(listener: socket.socket) -> str:
    addresses = list_lan_addresses()
    if not addresses:
        sys.exit("This machine is on no network. Join one, or leave out --lan.")
    return f"http://{addresses[0]}:{listener.getsockname()[1]}"


def _print_banner(local_url: str) -> str:
    """Print the server's URLs, and return the one to open in a browser."""
    url: str = settings.PUBLIC_URL or local_url
    listener_note = f", listening on {local_url}/" if settings.PUBLIC_URL else ""
    print(f"Stretchkeeper is at {url}/{listener_note} (Ctrl-C stops it)")
    print(f"Its data directory is {settings.DATA_DIR}")
    if settings.LAN_URL and not settings.PUBLIC_URL:
        print(f"\nOther devices on your network reach it at {settings.LAN_URL}/")
        segno.make_qr(f"{settings.LAN_URL}/").terminal(compact=True, border=2)
    if invitation := get_or_create_first_run_invitation():
        url += invitation.get_join_path()
        print(f"\nCreate the first account with this one-time link:\n\n  {url}\n")
    sys.stdout.flush()
    return url


def _has_desktop() -> bool:
    """Without a desktop, `webbrowser` would start a text browser in the server's terminal."""
    return sys.platform != "linux" or any(
        name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )
