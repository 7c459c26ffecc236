from dataclasses import replace

import pytest

from encounters_app.common.errors import InputError
from encounters_app.domain.drafts import TableDraft
from encounters_app.domain.row_parser import Link
from encounters_app.domain.tables import Row
from encounters_app.models import EncounterTable, MatchCorrection
from encounters_app.selectors.links import find_linked_table
from encounters_app.services.table_writes import StaleTableError
from encounters_app.services.tables import copy_table, save_table
from tests.support.factories import TableFactory, UserFactory

pytestmark = pytest.mark.django_db


def get_row_texts(table):
    return [row.text for row in table.rows.all()]


def rename_table(table, name):
    return save_table(replace(table.to_draft(), name=name), owner_id=table.owner_id, existing=table)


def test_save_table_normalizes_draft(gm):
    rows = [Row(4, 6, " Rats\x00\n in\tsacks "), Row(1, 3, "Bats")]
    table = save_table(TableDraft(" The  Mill ", "1D6", rows), owner_id=gm.pk)
    assert (table.name, table.die, get_row_texts(table)) == (
        "The Mill",
        "d6",
        ["Bats", "Rats in sacks"],
    )


@pytest.mark.parametrize(
    ("draft", "expected_message"),
    [
        (TableDraft(" ", "d6", []), "name"),
        (TableDraft("x" * 121, "d6", []), "120"),
        (TableDraft("Mill", "six", []), "not dice"),
        (TableDraft("Mill", "d6", [Row(3, 1, "Bats")]), "backwards"),
        (TableDraft("Mill", "d6", [Row(1, 10**30, "Bats")]), "reaches"),
        (TableDraft("Mill", "d6", [Row(1, 1, " ")]), "text"),
        (TableDraft("Mill", "d6", [Row(1, 1, "x" * 2001)]), "2,000 characters"),
        (TableDraft("Mill", "d6", [Row(1, 1, "Bats", chance=7)]), "0 to 6"),
        (TableDraft("Mill", "d6", [Row(1, 1, "Bats")] * 2001), "2,000 rows"),
    ],
)
def test_save_table_rejects_invalid_draft(gm, draft, expected_message):
    with pytest.raises(InputError, match=expected_message):
        save_table(draft, owner_id=gm.pk)
    assert not gm.tables.exists()


def test_save_table_rejects_duplicate_name_per_owner(gm):
    TableFactory(owner=gm, name="Étang")
    with pytest.raises(InputError, match="already"):
        save_table(TableDraft("éTANG", "d6", []), owner_id=gm.pk)
    assert save_table(TableDraft("éTANG", "d6", []), owner_id=None).owner is None


def test_save_table_preserves_ids_of_matching_rows(gm):
    once_only_fields = {"is_once_only": True}
    rows = [
        (1, 1, "The abbot", once_only_fields),
        (2, 2, "The pryor", once_only_fields),
        (3, 3, "A wyrm", once_only_fields),
    ]
    table = TableFactory(owner=gm, rows=rows)
    abbot, prior, wyrm = (row.pk for row in table.rows.all())
    edited_rows = [Row(6, 6, "The abbot"), Row(2, 2, "The prior"), Row(3, 3, "Six ghouls")]
    save_table(TableDraft(table.name, "d6", edited_rows), owner_id=gm.pk, existing=table)
    row_ids = dict(table.rows.values_list("text", "pk"))
    assert (row_ids["The abbot"], row_ids["The prior"], len(row_ids)) == (abbot, prior, 3)
    assert row_ids["Six ghouls"] != wyrm


def test_copy_table_leaves_original_rows(gm):
    original = TableFactory(name="Mill")
    copies = [copy_table(original, owner_id=gm.pk) for _ in range(2)]
    assert [copy.name for copy in copies] == ["Mill", "Mill (2)"]
    assert [get_row_texts(table) for table in (original, *copies)] == [["2d4 goblins"]] * 3


def test_save_table_rejects_stale_version(gm):
    table = TableFactory(owner=gm)
    old_version = table.version
    rename_table(table, "First")
    with pytest.raises(StaleTableError):
        save_table(
            TableDraft("Second", "d6", []), owner_id=gm.pk, existing=table, version=old_version
        )
    assert gm.tables.get().name == "First"


@pytest.mark.parametrize("name", ["Pests", "d6", "Pests [old] | new", "Up/down"])
def test_rename_updates_links(gm, name):
    target = TableFactory(owner=gm, name="Vermin")
    source = TableFactory(owner=gm, rows=[(1, 6, "[[vermin|things]] and [[1d4]] [[Other]]")])
    other_gm_table = TableFactory(owner=UserFactory(), rows=[(1, 6, "[[Vermin]]")])
    rename_table(target, name)
    source_table = EncounterTable.objects.get(pk=source.pk).to_table()
    link = source_table.rows[0].parts[0]
    assert (find_linked_table(source_table, link).id, link.label) == (target.pk, "things")
    assert get_row_texts(source)[0].endswith(" and [[1d4]] [[Other]]")
    assert get_row_texts(other_gm_table) == ["[[Vermin]]"]


def test_library_rename_preserves_link_targets_when_shadowed(gm):
    library_table = TableFactory(name="Vermin")
    TableFactory(owner=gm, name="Pests")
    source = TableFactory(owner=gm, rows=[(1, 6, "[[Vermin]]")])
    shadowing_table = TableFactory(owner=UserFactory(), name="Vermin", rows=[(1, 6, "[[Vermin]]")])
    rename_table(library_table, "Pests")
    assert (get_row_texts(source), get_row_texts(shadowing_table)) == (
        ["[[Library/Pests]]"],
        ["[[Vermin]]"],
    )
    assert find_linked_table(source.to_table(), Link("Library/Pests")).id == library_table.pk


def test_find_linked_table_excludes_other_gm_tables(gm):
    TableFactory(owner=UserFactory(), name="Secret")
    for source in (TableFactory(owner=gm), TableFactory()):
        assert find_linked_table(source.to_table(), Link("Secret")) is None


@pytest.mark.parametrize(
    ("new_rows", "expected_count"),
    [
        ([], 0),
        ([Row(1, 6, "2d4 bats")], 0),
        ([Row(1, 6, "A pale figure waits")], 1),
        ([Row(2, 3, "A pale figure")], 1),
    ],
)
def test_save_table_deletes_correction_with_its_row(gm, new_rows, expected_count):
    table = TableFactory(owner=gm, rows=[(1, 6, "A pale figure")])
    table.rows.get().corrections.create(creature_name="Ghoul")
    save_table(TableDraft(table.name, "d6", new_rows), owner_id=gm.pk, existing=table)
    assert MatchCorrection.objects.count() == expected_count
