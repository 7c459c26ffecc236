"""Record a fixture: `uv run python -m tests.upgrades.record BACKUP_FILE NAME`.

BACKUP_FILE is a backup of played campaigns, made by the version that is being released. The two
files that this writes must never be edited or recorded again.
"""

import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import django
from django.db import connection
from django.test.utils import setup_test_environment

lazy from tests.upgrades.summary import play_next_stretches, summarize_database


def record_fixture(backup_path, name):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    setup_test_environment()
    connection.ensure_connection()
    with closing(sqlite3.connect(backup_path)) as backup:
        backup.backup(connection.connection)
    connection.connection.execute("DELETE FROM django_session")
    # A dump cannot hold the search index, which the next start builds again.
    for kind, object_name in connection.connection.execute(
        "SELECT type, name FROM sqlite_master WHERE name LIKE 'log_index%' ORDER BY type DESC, name"
    ).fetchall():
        connection.connection.execute(f"DROP {kind} IF EXISTS {object_name}")
    directory = Path(__file__).parent
    with (directory / f"{name}.sql").open("x") as dump_file:
        dump_file.writelines(f"{line}\n" for line in connection.connection.iterdump())
    summary = summarize_database() | {"next stretches": play_next_stretches()}
    with (directory / f"{name}.json").open("x") as summary_file:
        print(json.dumps(summary, indent=1, ensure_ascii=False), file=summary_file)


if __name__ == "__main__":
    record_fixture(*sys.argv[1:])
