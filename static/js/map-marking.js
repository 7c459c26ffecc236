// Dragging the rectangles of each area over a level's image.
import { updateToken } from "./site.js";

const getElement = (name) => document.getElementById(`marking-${name}`);
const [canvas, viewport, status] = ["canvas", "viewport", "status"].map(getElement);
const { width, height } = canvas.viewBox.baseVal;
const areas = JSON.parse(document.getElementById("marking").dataset.areas);
const MIN_DRAG_PIXELS = 6;
const MAX_ZOOM = 12;
const RETRY_MS = 3000;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// Each entry is an area and its rectangles before a change.
const undoStack = [];
const unsavedAreas = new Set();
// The client point of each finger on the canvas, by pointer id.
const touches = new Map();
// `areas.length` stands for a new area.
let selectedIndex = findUnmarkedIndex(0);
let zoom = 1;
let isSaving = false;
let firstCorner = null;
let cursor = [width >> 1, height >> 1];

function findUnmarkedIndex(start) {
  const index = areas.findIndex((area, index) => index >= start && !area.rectangles.length);
  return index < 0 ? areas.length : index;
}

function getScale() {
  return canvas.getScreenCTM().a;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function createShape(tag, attributes) {
  return setAttributes(document.createElementNS(canvas.namespaceURI, tag), attributes);
}

function renderShapes() {
  const size = 15 / getScale();
  const shapes = areas.flatMap((area, index) =>
    area.rectangles.flatMap(([x, y, width, height]) => [
      createShape("rect", { x, y, width, height, class: index === selectedIndex ? "selected" : "" }),
      Object.assign(createShape("text", { x: x + size / 4, y: y + size, "font-size": size }), { textContent: area.key }),
    ]),
  );
  getElement("shapes").replaceChildren(...shapes);
  getElement("prompt").textContent = `Drag over ${areas[selectedIndex]?.title ?? "a new area"}`;
  getElement("clear").disabled = !areas[selectedIndex]?.rectangles.length;
  getElement("undo").disabled = !undoStack.length;
}

function renderList() {
  const list = getElement("areas");
  const hadFocus = list.contains(document.activeElement);
  const labels = [...areas, { title: "New area", rectangles: [] }].map(({ title, rectangles }, index) => {
    const label = Object.assign(document.createElement("label"), { className: "checkbox" });
    const properties = { type: "radio", name: "area", value: index, checked: index === selectedIndex };
    const count = Object.assign(document.createElement("span"), { className: "align-end muted small" });
    count.textContent = rectangles.length ? `✓ ${rectangles.length}` : "";
    label.append(Object.assign(document.createElement("input"), properties), title, count);
    return label;
  });
  list.replaceChildren(...labels);
  list.scrollTop = labels[selectedIndex].offsetTop - list.clientHeight / 2;
  if (hadFocus) labels[selectedIndex].firstChild.focus();
  renderShapes();
}

function getDraftRectangle() {
  const [x, y] = [0, 1].map((axis) => Math.min((firstCorner ?? cursor)[axis], cursor[axis]));
  const [width, height] = [0, 1].map((axis) => Math.abs((firstCorner ?? cursor)[axis] - cursor[axis]));
  return { x, y, width, height };
}

function moveCursor(x, y) {
  cursor = [Math.round(Math.max(0, Math.min(width, x))), Math.round(Math.max(0, Math.min(height, y)))];
  setAttributes(getElement("draft"), getDraftRectangle());
  setAttributes(getElement("cursor"), { cx: cursor[0], cy: cursor[1], r: 5 / getScale() });
}

function cancelDraft() {
  firstCorner = null;
  moveCursor(...cursor);
}

function finishDraft(shouldStay) {
  const rectangle = Object.values(getDraftRectangle());
  cancelDraft();
  if (Math.min(rectangle[2], rectangle[3]) * getScale() < MIN_DRAG_PIXELS) return;
  const area = (areas[selectedIndex] ??= { id: "", key: "", title: "The new area", rectangles: [] });
  undoStack.push([area, area.rectangles]);
  if (!shouldStay && !getElement("stay").checked) selectedIndex = findUnmarkedIndex(selectedIndex + 1);
  setRectangles(area, [...area.rectangles, rectangle]);
}

function setRectangles(area, rectangles) {
  area.rectangles = rectangles;
  unsavedAreas.add(area);
  renderList();
  saveAreas();
}

async function saveAreas() {
  if (isSaving) return;
  isSaving = true;
  status.textContent = "Saving…";
  // A refused area must not block the others.
  const errors = [];
  for (const area of unsavedAreas) await saveArea(area).catch((error) => errors.push(error));
  status.className = errors.length ? "error" : "muted";
  status.textContent = errors.length ? `Not saved yet. ${errors[0].cause ?? "The server did not answer."}` : "Saved";
  if (errors.length) setTimeout(saveAreas, RETRY_MS);
  isSaving = false;
}

async function saveArea(area) {
  const { rectangles } = area;
  const body = new FormData();
  body.set("csrfmiddlewaretoken", document.querySelector("[name=csrfmiddlewaretoken]").value);
  body.set("area", area.id);
  body.set("rectangles", JSON.stringify(rectangles));
  updateToken(body);
  const response = await fetch(location.pathname, { method: "POST", body });
  if (response.status === 422) throw new Error("Refused", { cause: await response.text() });
  if (response.redirected) throw new Error("Signed out", { cause: "Sign in, in a new tab." });
  const isNew = !area.id;
  Object.assign(area, await response.json());
  if (isNew) renderList();
  // Adding it again makes the loop in `saveAreas` visit it again.
  unsavedAreas.delete(area);
  if (area.rectangles !== rectangles) unsavedAreas.add(area);
}

function followPointer({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
  moveCursor(x, y);
}

function resizeCanvas() {
  const fittedWidth = Math.min(viewport.offsetWidth, (viewport.offsetHeight * width) / height);
  canvas.style.width = `${Math.floor(fittedWidth * zoom)}px`;
  renderShapes();
}

/** Zoom by `factor`, and scroll what was at the client point `origin` to `destination`. */
function zoomCanvas(factor, origin, destination = origin) {
  const anchor = origin.matrixTransform(canvas.getScreenCTM().inverse());
  zoom = Math.max(1, Math.min(MAX_ZOOM, zoom * factor));
  resizeCanvas();
  const { x, y } = anchor.matrixTransform(canvas.getScreenCTM());
  viewport.scrollBy(x - destination.x, y - destination.y);
}

// Two fingers zoom and scroll.
function followPinch({ pointerId, x, y }) {
  const [last, other] = [touches.get(pointerId), [...touches].find(([id]) => id !== pointerId)?.[1]];
  if (last) touches.set(pointerId, { x, y });
  if (!last || !other) return;
  const getSpan = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
  const getCenter = (point) => new DOMPoint((point.x + other.x) / 2, (point.y + other.y) / 2);
  zoomCanvas(getSpan({ x, y }) / getSpan(last), getCenter(last), getCenter({ x, y }));
}

canvas.addEventListener("pointerdown", (event) => {
  const isTouch = event.pointerType === "touch";
  if (isTouch && getElement("scroll").checked) return cancelDraft();
  // Also for a second finger, since zooming replaces the shape that it may be on.
  canvas.setPointerCapture(event.pointerId);
  if (isTouch) touches.set(event.pointerId, { x: event.x, y: event.y });
  if (event.button || !event.isPrimary) return cancelDraft();
  firstCorner = null;
  followPointer(event);
  firstCorner = cursor;
});
canvas.addEventListener("pointermove", (event) => {
  followPinch(event);
  if (canvas.hasPointerCapture(event.pointerId)) followPointer(event);
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, ({ pointerId }) => touches.delete(pointerId));
canvas.addEventListener("pointerup", (event) => firstCorner && finishDraft(event.shiftKey));
canvas.addEventListener("pointercancel", cancelDraft);

viewport.addEventListener("keydown", (event) => {
  if (ARROWS[event.key]) {
    const step = Math.max(1, (event.shiftKey ? 2 : 16) / getScale());
    moveCursor(...cursor.map((value, axis) => value + step * ARROWS[event.key][axis]));
    getElement("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
    getElement("position").textContent = `Cursor at ${cursor.join(", ")}.`;
  } else if (event.key === "Enter" && firstCorner) finishDraft(event.shiftKey);
  else if (event.key === "Enter") firstCorner = cursor;
  else if (event.key === "Escape") cancelDraft();
  else return;
  event.preventDefault();
});

getElement("areas").addEventListener("change", ({ target }) => {
  selectedIndex = Number(target.value);
  renderShapes();
});
getElement("clear").addEventListener("click", () => {
  undoStack.push([areas[selectedIndex], areas[selectedIndex].rectangles]);
  setRectangles(areas[selectedIndex], []);
});
getElement("undo").addEventListener("click", () => {
  const [area, rectangles] = undoStack.pop();
  selectedIndex = areas.indexOf(area);
  setRectangles(area, rectangles);
});
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => {
    const { x, y, width, height } = viewport.getBoundingClientRect();
    zoomCanvas(1.5 ** button.dataset.zoom, new DOMPoint(x + width / 2, y + height / 2));
  });
}
addEventListener("beforeunload", (event) => unsavedAreas.size && event.preventDefault());
addEventListener("resize", resizeCanvas);
resizeCanvas();
renderList();
moveCursor(...cursor);
