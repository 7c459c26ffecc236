import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from encounters_app.domain.drafts import TableDraft
from encounters_app.domain.tables import Row
from encounters_app.services.imports import (
    ConflictPolicy,
    ImportItem,
    ImportItemError,
    save_import,
)
from encounters_app.services.table_writes import StaleTableError, commit_writes, prepare_write
from tests.support.factories import TableFactory
from tests.support.forms import get_row_summaries


def build_item(name, policy=ConflictPolicy.RENAME, *, text="Bats", version=None):
    return ImportItem(TableDraft(name, "d6", [Row(1, 6, text)]), name, policy, version)


@pytest.mark.parametrize(
    ("item", "expected_message"),
    [
        (build_item("mill", ConflictPolicy.REJECT), "already a table named “Mill”"),
        (build_item("Mill", ConflictPolicy.REPLACE, version="stale"), "changed somewhere else"),
        (build_item("Cellar", text=" "), "needs some text"),
    ],
)
def test_save_import_rolls_back_and_reports_index_of_failed_item(gm, item, expected_message):
    existing_table = TableFactory(owner=gm, name="Mill")
    with pytest.raises(ImportItemError, match=expected_message) as error_info:
        save_import([build_item("Loft"), item], owner_id=gm.pk)
    assert error_info.value.item_index == 1
    assert get_row_summaries(gm.tables.get()) == ["1–6 2d4 goblins"]
    assert gm.tables.get().version == existing_table.version


@pytest.mark.parametrize("policy", [ConflictPolicy.RENAME, ConflictPolicy.REPLACE])
def test_save_import_numbers_duplicate_names_within_import(gm, policy):
    tables = save_import([build_item("Loft", policy), build_item("Loft", policy)], owner_id=gm.pk)
    assert [table.name for table in tables] == ["Loft", "Loft (2)"]


def test_import_statement_count_in_transaction_is_constant(gm):
    def count_statements(table_count, text):
        drafts = [TableDraft(f"Cave {n}", "d6", [Row(n, n, text)]) for n in range(table_count)]
        items = [ImportItem(draft, draft.name, ConflictPolicy.REPLACE) for draft in drafts]
        with CaptureQueriesContext(connection) as queries:
            save_import(items, owner_id=gm.pk)
        start, end = (index for index, query in enumerate(queries) if "SAVEPOINT" in query["sql"])
        return end - start

    count_statements(1, "Bats")
    assert count_statements(2, "Rats") == count_statements(40, "Owls")


def test_commit_rejects_table_changed_after_preparation(gm):
    table = TableFactory(owner=gm)
    draft = TableDraft("Cave", "d6", [Row(1, 6, "Bats")])
    write = prepare_write(draft, owner_id=gm.pk, existing=table, version=None)
    table.save()
    with pytest.raises(StaleTableError):
        commit_writes([write])
    assert table.rows.get().text == "2d4 goblins"
