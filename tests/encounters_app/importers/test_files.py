"""The `import_tables` command on the sample files. expected.json is model-labelled."""

import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from encounters_app.models import EncounterTable

SAMPLE_DIRECTORY = Path(__file__).parent / "files"
EXPECTED = json.loads((SAMPLE_DIRECTORY / "expected.json").read_bytes())


@pytest.mark.parametrize("name", [name for name in EXPECTED if "tables" in EXPECTED[name]])
def test_import_tables_dry_run_parses_file_without_database(name, capsys):
    call_command("import_tables", SAMPLE_DIRECTORY / name, "--dry-run", "--json")
    tables = json.loads(capsys.readouterr().out)
    for table, expected in zip(tables, EXPECTED[name]["tables"], strict=True):
        rows = table["rows"]
        ranges = " ".join("-".join(map(str, sorted({row["low"], row["high"]}))) for row in rows)
        assert (table["die"], ranges) == (expected["die"], expected["ranges"])
        assert expected.get("name", "") in table["name"]
        for number, text in expected.get("has", {}).items():
            assert text in rows[int(number) - 1]["text"]
        for number, rating in expected.get("difficulty", {}).items():
            assert rows[int(number) - 1]["difficulty"] == rating
        assert not any(text in row["text"] for row in rows for text in expected.get("lacks", []))
        assert table["warnings"] or not expected.get("warns")


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refuse" in EXPECTED[name]])
def test_import_tables_rejects_invalid_file_with_cause(name):
    with pytest.raises(CommandError, match=f"(?i){EXPECTED[name]['refuse']}"):
        call_command("import_tables", SAMPLE_DIRECTORY / name, "--dry-run")


def test_import_tables_reports_missing_file(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.md cannot be read"):
        call_command("import_tables", tmp_path / "gone.md")


def test_import_tables_overwrites_library_table_only_with_replace_flag(db, tmp_path):
    def get_cellar_texts():
        return [
            row.text for row in EncounterTable.objects.get(name="Cellar", owner=None).rows.all()
        ]

    file = tmp_path / "notes.md"
    file.write_text("# Cellar\n1. Bats\n2. Rats")
    call_command("import_tables", file)
    file.write_text("# Loft\n1. Owls\n2. Dust\n# Cellar\n1. Mould\n2. Rats")
    with pytest.raises(CommandError, match="--replace"):
        call_command("import_tables", file)
    assert get_cellar_texts() == ["Bats", "Rats"]
    assert not EncounterTable.objects.filter(name="Loft").exists()
    call_command("import_tables", file, "--replace")
    assert get_cellar_texts() == ["Mould", "Rats"]
