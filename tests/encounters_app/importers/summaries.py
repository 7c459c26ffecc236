"""Compact views of `read_tables` results for assertions."""

from encounters_app.importers.tables import read_tables


def read_summaries(source, filename=""):
    """Return one line for each table, such as “d4: 1–3 Bats / 4 Rats”."""
    return [
        f"{table.draft.die}: "
        + " / ".join(f"{row.range_text} {row.text}" for row in table.draft.rows)
        for table in read_tables(source, filename)
    ]


def read_warnings(source, filename=""):
    return " ".join(
        warning for table in read_tables(source, filename) for warning in table.warnings
    )


def read_names(source, filename=""):
    return [table.draft.name for table in read_tables(source, filename)]
