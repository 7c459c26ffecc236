"""The trigram index of the log, which no model declares, since each database has its own kind.

Its keys contain the crawl's id, so a lookup reads nothing of other crawls. The database maintains
it for any write. It is created after `migrate` and not in a migration, because SQLite drops a
table's triggers whenever a later migration rebuilds the table.
"""

from collections.abc import Sequence

from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

SEARCH_COLUMNS = ("text", "character_name", "detail", "public_text")
# SQLite indexes new entries once they span this many ids, so most moves write no index page.
BATCH_SIZE = 64
_TABLE = "sessions_app_logentry"
# On SQLite, a row of the index has the id `(crawl_id << _ID_BITS) + id`.
_ID_BITS = 36


def _build_text(prefix: str = "") -> str:
    return " || ' ' || ".join(f"{prefix}{column}" for column in SEARCH_COLUMNS)


def _build_row(prefix: str = "") -> str:
    return f"({prefix}crawl_id << {_ID_BITS}) + {prefix}id, {_build_text(prefix)}"


# The entries up to this id are indexed. The trash restores entries with ids below it.
_LAST_ID = "(SELECT last_id FROM log_index_state)"
_INSERT = "INSERT INTO log_index (rowid, text) SELECT"
_INSERT_ALL = f"{_INSERT} {_build_row()} FROM {_TABLE} WHERE +crawl_id NOT NULL"
_INSERT_NEW = f"{_INSERT} {_build_row('NEW.')} WHERE NEW.crawl_id NOT NULL"
_DELETE_OLD = f"""INSERT INTO log_index (log_index, rowid, text)
    SELECT 'delete', {_build_row("OLD.")} WHERE OLD.crawl_id NOT NULL"""
_SQLITE_TRIGGERS = frozendict(
    log_index_insert=f"""AFTER INSERT ON {_TABLE}
        WHEN NEW.id - {_LAST_ID} NOT BETWEEN 1 AND {BATCH_SIZE - 1} BEGIN
        {_INSERT_NEW} AND NEW.id <= {_LAST_ID};
        {_INSERT_ALL} AND id > {_LAST_ID} AND id <= NEW.id ORDER BY 1;
        UPDATE log_index_state SET last_id = NEW.id WHERE last_id < NEW.id; END""",
    log_index_update=f"""AFTER UPDATE OF crawl_id, {", ".join(SEARCH_COLUMNS)} ON {_TABLE}
        WHEN OLD.id <= {_LAST_ID} BEGIN {_DELETE_OLD}; {_INSERT_NEW}; END""",
    log_index_delete=f"AFTER DELETE ON {_TABLE} WHEN OLD.id <= {_LAST_ID} BEGIN {_DELETE_OLD}; END",
)
_SQLITE_STATEMENTS = (
    *(f"DROP TRIGGER IF EXISTS {name}" for name in _SQLITE_TRIGGERS),
    "DROP TABLE IF EXISTS log_index",
    "DROP TABLE IF EXISTS log_index_state",
    """CREATE VIRTUAL TABLE log_index
        USING fts5(text, tokenize=trigram, content='', detail=none, columnsize=0)""",
    f"CREATE TABLE log_index_state AS SELECT IFNULL(MAX(id), 0) AS last_id FROM {_TABLE}",
    f"{_INSERT_ALL} ORDER BY 1",
    *(f"CREATE TRIGGER {name} {body}" for name, body in _SQLITE_TRIGGERS.items()),
)
_SQLITE_LOOKUP = f"""
    SELECT completed_stretch_count FROM {_TABLE} WHERE id IN (
        SELECT rowid - %(first_row_id)s FROM log_index WHERE log_index MATCH %(query)s
        AND rowid BETWEEN %(first_row_id)s AND %(first_row_id)s + {2**_ID_BITS - 1} LIMIT %(limit)s
    ) UNION ALL
    SELECT completed_stretch_count FROM {_TABLE} WHERE id > {_LAST_ID} AND +crawl_id = %(crawl_id)s
"""

_POSTGRESQL_KEYS = f"list_log_trigrams(crawl_id, {_build_text()})"
# Unlike pg_trgm, this needs no extension. The cost keeps the planner from a sequential scan.
_POSTGRESQL_STATEMENTS = (
    """CREATE OR REPLACE FUNCTION list_log_trigrams(crawl_id bigint, content text) RETURNS text[]
        LANGUAGE plpgsql IMMUTABLE STRICT COST 100000 AS $$ BEGIN RETURN ARRAY(
            SELECT crawl_id || ':' || substr(word, start, 3)
            FROM string_to_table(upper(content), ' ') AS word,
                generate_series(1, length(word) - 2) AS start
        ); END $$""",
    # Every lookup reads the whole pending list, which is 4 MB by default.
    f"""CREATE INDEX log_index ON {_TABLE} USING gin ({_POSTGRESQL_KEYS})
        WITH (gin_pending_list_limit = 64)""",
)
# MATERIALIZED, because with LIMIT the planner expects a sequential scan to end early.
_POSTGRESQL_LOOKUP = f"""
    WITH matches AS MATERIALIZED (
        SELECT completed_stretch_count FROM {_TABLE}
        WHERE {_POSTGRESQL_KEYS} @> list_log_trigrams(%(crawl_id)s, %(query)s)
    ) SELECT * FROM matches LIMIT %(limit)s
"""


def ensure_log_index(database: BaseDatabaseWrapper) -> None:
    """Build the index in the fully migrated `database`, unless it is there and complete."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
            is_complete = _SQLITE_TRIGGERS.keys() <= {name for (name,) in cursor.fetchall()}
            statements: Sequence[str] = _SQLITE_STATEMENTS
        else:
            cursor.execute("SELECT to_regclass('log_index')")
            is_complete, statements = cursor.fetchone()[0], _POSTGRESQL_STATEMENTS
        if not is_complete:
            with transaction.atomic(database.alias):
                for statement in statements:
                    cursor.execute(statement)


def find_stretch_counts(crawl_id: int, substrings: Sequence[str], *, limit: int) -> set[int] | None:
    """Return each `completed_stretch_count` of `crawl_id` that may have all of `substrings`.

    Case is ignored. The result is None if no substring has three characters, or if `limit` or more
    entries may match.
    """
    trigrams = {text[index : index + 3] for text in substrings for index in range(len(text) - 2)}
    if not trigrams:
        return None
    if connection.vendor == "sqlite":
        sql = _SQLITE_LOOKUP
        query = " ".join('"{}"'.format(trigram.replace('"', '""')) for trigram in trigrams)
    else:
        sql, query = _POSTGRESQL_LOOKUP, " ".join(trigrams)
    parameters = {"crawl_id": crawl_id, "first_row_id": crawl_id << _ID_BITS, "limit": limit}
    with connection.cursor() as cursor:
        cursor.execute(sql, {**parameters, "query": query})
        rows = cursor.fetchall()
    return {count for (count,) in rows} if len(rows) < limit else None
