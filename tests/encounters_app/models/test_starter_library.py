import json
from importlib import import_module

from encounters_app.domain.drafts import TableDraft, clean_draft, get_name_key, get_table_warnings
from encounters_app.domain.links import find_links
from encounters_app.domain.row_parser import CreatureCount
from encounters_app.models import TableRow

STARTER_FILE = import_module("encounters_app.migrations.0002_starter_library").SOURCE


def build_row(once_only=False, **fields):
    """Return the `Row` for an entry of `STARTER_FILE`, which has the field names of 0001."""
    return TableRow(is_once_only=once_only, **fields).to_row()


DRAFTS = [
    TableDraft(table["name"], table["die"], [build_row(**row) for row in table["rows"]])
    for table in json.loads(STARTER_FILE.read_bytes())
]
ROWS = [row for draft in DRAFTS for row in draft.rows]


def test_starter_tables_are_valid_and_links_resolve():
    assert len(DRAFTS) >= 6
    assert all(not get_table_warnings(clean_draft(draft).to_table()) for draft in DRAFTS)
    assert all(get_name_key(draft.name) == draft.name.casefold() for draft in DRAFTS)
    assert {link.target for link in find_links(ROWS)} <= {draft.name for draft in DRAFTS}


def test_starter_rows_have_rating_or_creature_count():
    for row in ROWS:
        assert row.rating or row.minimum_xp or find_links([row]), row.text
        rated_counts = [part for part in row.parts if isinstance(part, CreatureCount) and part.xp]
        assert len(rated_counts) == row.text.count("(CR "), row.text
        assert all(part.source_text for part in rated_counts), row.text
