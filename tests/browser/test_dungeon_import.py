"""Importing a key and an image, and marking the image's areas."""

from playwright.sync_api import expect

from sessions_app.models import Dungeon, MapImage
from tests.support.accessibility import Auditor
from tests.support.browser import get_button
from tests.support.dungeon_files import build_image, build_room_key

DROP_SCRIPT = """(card, text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "key.md"));
  card.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def test_gm_imports_key_and_marks_image_by_mouse_touch_and_keyboard(server, gm, page_factory):
    page = page_factory(gm, has_touch=True)
    auditor = Auditor(page, server)
    page.goto(server.url)
    page.locator("#dungeon-import").evaluate(DROP_SCRIPT, build_room_key(4))
    page.get_by_label("Leave out 4. Store 4").check()
    auditor.audit_page("preview")
    get_button(page, "Import").click()
    expect(page.locator("#areas")).to_contain_text("3 areas")
    image = {"name": "map.png", "mimeType": "image/png", "buffer": build_image()}
    page.get_by_label("Or drop or choose a dungeon file").set_input_files(image)
    expect(page.get_by_label("3 areas to mark")).to_be_checked()
    auditor.audit_page("image preview")
    assert not MapImage.objects.exists()
    get_button(page, "Import and mark the areas").click()

    prompt = page.locator("#marking-prompt")
    expect(prompt).to_have_text("Drag over 1. Store 1")
    page.locator("#marking-canvas").scroll_into_view_if_needed()
    box = page.locator("#marking-canvas").bounding_box()

    def get_point(x, y):
        return {"x": box["x"] + x * box["width"] / 400, "y": box["y"] + y * box["height"] / 300}

    page.mouse.move(**get_point(120, 90))
    page.mouse.down()
    page.mouse.move(**get_point(20, 30))
    page.mouse.up()
    expect(prompt).to_have_text("Drag over 2. Store 2")
    session = page.context.new_cdp_session(page)
    touches = {"Start": [get_point(200, 30)], "Move": [get_point(300, 130)], "End": []}
    for phase, points in touches.items():
        session.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})
    expect(prompt).to_have_text("Drag over 3. Store 3")
    for phase, offsets in {"Start": (-20, 20), "Move": (-60, 60), "End": ()}.items():
        points = [get_point(200 + offset, 90) | {"id": int(offset > 0)} for offset in offsets]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})
    assert round(page.locator("#marking-canvas").bounding_box()["width"] / box["width"]) == 3
    for key in ("Enter", "ArrowRight", "ArrowDown", "Enter"):
        page.get_by_role("application").press(key)
    expect(prompt).to_have_text("Drag over a new area")
    expect(page.locator("#marking-status")).to_have_text("Saved")
    auditor.audit_page("marking")
    page.get_by_role("link", name="Done").click()

    expect(page.locator("#maps .area")).to_have_count(3)
    page.get_by_label("Select 3. Store 3").check()
    get_button(page, "Move up").click()
    expect(page.locator("#areas li a")).to_have_text(["1. Store 1", "3. Store 3", "2. Store 2"])
    expect(page.get_by_label("Select 3. Store 3")).to_be_checked()
    with page.expect_response("**/map-visibility/"):
        page.get_by_label("Players see the map").check()
    auditor.audit_page("dungeon")
    dungeon = Dungeon.objects.get(campaign__owner=gm)
    rectangles = [area.shape_json["rectangles"] for area in dungeon.areas.order_by("key")]
    assert rectangles[:2] == [[[20, 30, 100, 60]], [[200, 30, 100, 100]]]
    assert dungeon.is_map_public
    get_button(page, "Delete…").click()
    get_button(page, "Delete for good").click()
    expect(page.locator("#areas li a")).to_have_count(2)
    assert not auditor.violations, "\n".join(auditor.violations)
