from encounters_app.domain.drafts import TableDraft, get_table_warnings
from encounters_app.domain.tables import Row


def test_table_warnings_name_affected_ranges():
    rows = [Row(1, 3, "a"), Row(3, 4, "b"), Row(8, 9, "c"), Row(12, 12, "d")]
    gap, overlap, unreachable, partly_reachable = get_table_warnings(
        TableDraft("Mill", "d8", rows).to_table()
    )
    assert "for 5–7." in gap
    assert "for 3." in overlap
    assert "roll 12." in unreachable
    assert "part of 8–9." in partly_reachable
