import pytest
from bs4 import BeautifulSoup

from tests.support.factories import AreaFactory, LevelFactory, TableFactory, UserFactory
from tests.support.forms import get_form_fields, get_row_summaries, submit_form

UNNAMED_TABLE = "1. Bats\n2. Rats"
EDIT_FORM = "form.card"


@pytest.fixture
def instances(dungeon):
    dungeon.name = "Crypt"
    dungeon.save()
    return {
        "dungeon": dungeon,
        "level": LevelFactory(dungeon=dungeon, name="Upper_1/2"),
        "area": AreaFactory(dungeon=dungeon, name="1. Hall"),
    }


def open_paste_page(client, kind, instance, field_name, **typed_values):
    page = client.get(f"/edit/{kind}/{instance.pk}/")
    button = BeautifulSoup(page.text, "html.parser").select_one(f'[formaction$="={field_name}"]')
    return client.post(button["formaction"], get_form_fields(page, EDIT_FORM) | typed_values)


def paste_text(client, page, text=UNNAMED_TABLE, changes=()):
    return submit_form(client, submit_form(client, page, text=text), changes, save="all")


@pytest.mark.parametrize(
    ("kind", "field_name", "expected_name"),
    [
        ("dungeon", "table", "Crypt"),
        ("dungeon", "paranormal_table", "Crypt (paranormal)"),
        ("level", "table", "Upper_1/2"),
        ("area", "table", "1. Hall"),
    ],
)
def test_paste_assigns_table_named_after_instance(
    gm_client, instances, kind, field_name, expected_name
):
    instance = instances[kind]
    page = paste_text(gm_client, open_paste_page(gm_client, kind, instance, field_name))
    instance.refresh_from_db()
    table = getattr(instance, field_name)
    assert (table.name, get_row_summaries(table)) == (expected_name, ["1 Bats", "2 Rats"])
    assert get_form_fields(page, EDIT_FORM)[field_name] == [str(table.pk)]


def test_paste_preserves_typed_values_through_refusal(gm_client, dungeon):
    other_table = TableFactory()
    typed_values = {
        "name": "Tomb",
        "notes": "a=1&b\r\n“<c>” 5%",
        "paranormal_table": other_table.pk,
    }
    page = open_paste_page(gm_client, "dungeon", dungeon, "table", **typed_values)
    page = paste_text(gm_client, submit_form(gm_client, page, text=""))
    gm_client.post(f"/edit/dungeon/{dungeon.pk}/", get_form_fields(page, EDIT_FORM))
    dungeon.refresh_from_db()
    assert (dungeon.name, dungeon.table.name, dungeon.paranormal_table) == (
        "Tomb",
        "Tomb",
        other_table,
    )
    assert dungeon.notes.splitlines() == typed_values["notes"].splitlines()


def test_cancel_returns_to_typed_values(gm_client, gm, dungeon):
    page = open_paste_page(gm_client, "dungeon", dungeon, "table", notes="Damp")
    fields = get_form_fields(page, "form.align-end:has([name=cancel])") | {"cancel": ""}
    page = gm_client.post(page.wsgi_request.get_full_path(), fields)
    assert get_form_fields(page, EDIT_FORM)["notes"] == ["Damp"]


def test_link_returns_to_dungeon_page_that_names_level_table(gm_client, dungeon, instances):
    url = f"/edit/level/{instances['level'].pk}/?paste=table"
    assert url in gm_client.get(f"/dungeons/{dungeon.pk}/").text
    response = paste_text(gm_client, gm_client.get(url), f"# Cave\n{UNNAMED_TABLE}")
    page = BeautifulSoup(gm_client.get(response.url).text, "html.parser")
    assert "Cave" in page.select_one(".level summary").text


def test_co_gm_pastes_for_owner_without_replacing(client, gm, dungeon, instances):
    TableFactory(owner=gm, name="Crypt")
    dungeon.campaign.co_gms.add(co_gm := UserFactory())
    client.force_login(co_gm)
    page = open_paste_page(client, "dungeon", dungeon, "table")
    paste_text(client, page, changes={"t0-None-action": "replace"})
    dungeon.refresh_from_db()
    assert (dungeon.table.name, dungeon.table.owner) == ("Crypt (2)", gm)


def test_paste_rejects_other_field_and_other_gm(gm_client, dungeon):
    url = f"/edit/dungeon/{dungeon.pk}/?paste="
    assert gm_client.get(f"{url}notes").status_code == 404
    gm_client.force_login(UserFactory())
    assert gm_client.get(f"{url}table").status_code == 404
