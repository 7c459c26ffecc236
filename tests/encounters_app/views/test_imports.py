import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.factories import TableFactory
from tests.support.forms import get_form_fields, get_row_summaries, submit_form

TWO_TABLES = "# Cave\n1. [[Vermin]]\n2. Ogre\n# Vermin\n1. Bats\n2. Rats"


@pytest.fixture
def post_source(gm_client):
    return lambda **source: submit_form(gm_client, gm_client.get("/tables/import/"), **source)


def get_saved_rows(gm):
    return {table.name: get_row_summaries(table) for table in gm.tables.all()}


def test_import_saves_only_after_preview(gm_client, gm, post_source):
    page = post_source(text=TWO_TABLES, save="all")
    assert "Found 2 tables" in page.text
    assert "50%" in page.text
    assert not get_saved_rows(gm)
    submit_form(gm_client, page, save="all")
    assert get_saved_rows(gm) == {
        "Cave": ["1 [[Vermin]]", "2 Ogre"],
        "Vermin": ["1 Bats", "2 Rats"],
    }


def test_import_saves_corrections_and_updates_links(gm_client, gm, post_source):
    changes = {"t1-None-name": "Pests", "t1-None-die": "d4", "t1-None-rows": "1-3 Moths\n4 Mice"}
    submit_form(
        gm_client, submit_form(gm_client, post_source(text=TWO_TABLES), changes), save="all"
    )
    assert get_saved_rows(gm) == {
        "Cave": ["1 [[Pests]]", "2 Ogre"],
        "Pests": ["1–3 Moths", "4 Mice"],
    }


def test_import_rejects_invalid_table_unless_skipped(gm_client, gm, post_source):
    rejected = submit_form(
        gm_client, post_source(text=TWO_TABLES), {"t1-None-die": "lots"}, save="all"
    )
    assert (rejected.status_code, get_saved_rows(gm)) == (422, {})
    submit_form(gm_client, rejected, {"t1-None-action": "skip"}, save="all")
    assert list(get_saved_rows(gm)) == ["Cave"]


def test_import_discards_corrections_when_source_changes(gm_client, gm, post_source):
    page = submit_form(gm_client, post_source(text=TWO_TABLES), text="1. Owls\n2. Elk", save="all")
    assert "Owls" in get_form_fields(page)["t0-None-rows"][0]
    assert not get_saved_rows(gm)


def test_import_renames_duplicate_unless_replace_is_selected(gm_client, gm, post_source):
    existing_table = TableFactory(owner=gm, name="vermin")
    submit_form(gm_client, post_source(text=TWO_TABLES), save="all")
    assert (get_saved_rows(gm)["Cave"][0], get_row_summaries(existing_table)) == (
        "1 [[Vermin (2)]]",
        ["1–6 2d4 goblins"],
    )
    submit_form(gm_client, post_source(text=TWO_TABLES), {"t1-None-action": "replace"}, save="all")
    assert get_row_summaries(existing_table) == ["1 Bats", "2 Rats"]


def test_import_rejects_replacing_stale_table(gm_client, gm, post_source):
    existing_table = TableFactory(owner=gm, name="Vermin")
    page = post_source(text=TWO_TABLES)
    existing_table.save()
    rejected = submit_form(gm_client, page, {"t1-None-action": "replace"}, save="all")
    assert "changed somewhere else" in rejected.text
    assert get_saved_rows(gm) == {"Vermin": ["1–6 2d4 goblins"]}


def test_import_preserves_upload_when_columns_are_switched(gm_client, gm, post_source):
    file = SimpleUploadedFile(
        "church.csv", "d2;Nef;Chœur\n1;Bats;Owls\n2;Rats;Elk".encode("cp1252")
    )
    submit_form(gm_client, submit_form(gm_client, post_source(file=file), switch="0"), save="all")
    assert get_saved_rows(gm) == {
        "church: Chœur": ["1 Owls", "2 Elk"],
        "church: Nef": ["1 Bats", "2 Rats"],
    }


def test_import_error_names_line_and_preserves_text(post_source):
    rejected = post_source(text="|d6|Result|\n|1|Bats|\n|5-2|<b>Rats|")
    assert (rejected.status_code, "Line 3" in rejected.text) == (422, True)
    assert get_form_fields(rejected)["text"][0].endswith("|5-2|<b>Rats|")


def test_import_accepts_maximum_table_count(gm_client, gm, post_source):
    page = post_source(text="".join(f"# Cave {n}\n1. Bats\n2. Rats\n" for n in range(500)))
    submit_form(gm_client, page, save="all")
    assert gm.tables.count() == 500


@pytest.mark.parametrize(
    "corrections",
    [
        {"t0-None-rows": "1 Owls\n2 Elk", "t1-None-rows": "1 Moths\n2 Mice"},
        {"t1-None-rows": "1 Moths\n2 Mice", "t0-None-rows": "2-1 Owls"},
        {"text": TWO_TABLES.replace("Bats", "Moths").replace("Rats", "Mice")},
    ],
)
@pytest.mark.parametrize("preview_count", [1, 2])
def test_correction_preserves_replace_and_skip(
    gm_client, gm, post_source, corrections, preview_count
):
    TableFactory(owner=gm, name="Vermin")
    actions = {"t0-None-action": "skip", "t1-None-action": "replace"}
    page = submit_form(gm_client, post_source(text=TWO_TABLES), actions | corrections)
    if preview_count == 2:
        page = submit_form(gm_client, page)
    submit_form(gm_client, page, save="all")
    assert get_saved_rows(gm) == {"Vermin": ["1 Moths", "2 Mice"]}


def test_invalid_field_preserves_replace_of_corrected_name(gm_client, gm, post_source):
    TableFactory(owner=gm, name="Pests", is_archived=True)
    page = submit_form(gm_client, post_source(text="1. Bats\n2. Rats"), {"t0-None-name": "Pests"})
    page = submit_form(gm_client, page, {"t0-None-action": "replace", "t0-None-die": "lots"})
    submit_form(gm_client, page, {"t0-None-die": "d2"}, save="all")
    assert get_saved_rows(gm) == {"Pests": ["1 Bats", "2 Rats"]}
    assert not gm.tables.get().is_archived


def test_import_rejects_replacing_one_table_twice(gm_client, gm, post_source):
    TableFactory(owner=gm, name="Vermin")
    page = submit_form(gm_client, post_source(text=TWO_TABLES), {"t0-None-name": "Vermin"})
    actions = {"t0-None-action": "replace", "t1-None-action": "replace"}
    assert "already replaces" in submit_form(gm_client, page, actions, save="all").text
    assert get_saved_rows(gm) == {"Vermin": ["1–6 2d4 goblins"]}


@pytest.mark.parametrize("is_upload", [False, True])
def test_read_as_recovers_from_refusal(gm_client, gm, post_source, is_upload):
    text = 'Roll,Encounter\n1,Bats\n2,"Rats'
    source = {"file": SimpleUploadedFile("a.txt", text.encode())} if is_upload else {"text": text}
    page = post_source(**source)
    assert (page.status_code, 'name="read_as"' in page.text) == (422, True)
    submit_form(gm_client, submit_form(gm_client, page, read_as="lines"), save="all")
    assert gm.tables.get().rows.last().text == '2,"Rats'


def test_pasted_text_overrides_refused_upload(gm_client, post_source):
    page = post_source(file=SimpleUploadedFile("a.pdf", b"%PDF-1.7"))
    fields = get_form_fields(submit_form(gm_client, page, text="1. Owls\n2. Elk"))
    assert ("Owls" in fields["t0-None-rows"][0], "file_content" in fields) == (True, False)


def test_read_as_marks_reading_with_close_score(gm_client, post_source):
    page = post_source(text="1 mimic\n2 ogres\n3 ghouls")
    assert 'One row a line <span class="tag accent">also fits</span>' in page.text
    assert page.text.count("also fits") == 1
    assert "also fits" not in submit_form(gm_client, page, read_as="lines").text
    assert "also fits" not in post_source(text="1. Mimic\n2. Ogres").text


def test_read_as_is_hidden_for_fixed_layout(post_source):
    page = post_source(text='{"name": "Cave", "results": [{"text": "Bats", "range": [1, 2]}]}')
    assert (page.status_code, 'name="read_as"' in page.text) == (200, False)


@pytest.mark.parametrize(("column_count", "expected"), [(6, "10,000 rows"), (120, "100,000 cells")])
def test_import_rejects_sheet_over_total_limit(gm, post_source, column_count, expected):
    header = ",".join(["d2000", *(f"Level {n + 1}" for n in range(column_count))])
    lines = (f"{n}{',Bat' * column_count}" for n in range(1, 2001))
    page = post_source(file=SimpleUploadedFile("wide.csv", "\n".join([header, *lines]).encode()))
    assert (page.status_code, expected in page.text, gm.tables.count()) == (422, True, 0)
