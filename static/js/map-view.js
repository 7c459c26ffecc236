// Pan and zoom. A view is the center `x`, `y` in SVG units and the `scale` in pixels per unit.
const READABLE_SCALE = 1.3;
const MIN_FIT_SCALE = 1.1;
const MAX_SCALE = 12;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1.4, "=": 1.4, "-": 0.7, 0: 0 };
const views = new WeakMap();
const pointers = new Map();
let dragDistance = 0;

const clamp = (value, min, max) => (min > max ? (min + max) / 2 : Math.min(Math.max(value, min), max));
const findMap = ({ target }) => target.closest?.(".viewport")?.firstElementChild;
const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => renderView(target.firstElementChild)));

export const wasDragged = () => dragDistance > 5;

function getView(svg) {
  if (!views.has(svg)) {
    const { x, y, width, height } = svg.viewBox.baseVal;
    views.set(svg, { bounds: { x, y, width, height }, x: x + width / 2, y: y + height / 2 });
    observer.observe(svg.parentElement);
  }
  return views.get(svg);
}

// Until the GM zooms, the map fits, unless it has a focus that would then be too small to read.
function renderView(svg) {
  const view = getView(svg);
  const { bounds } = view;
  const { clientWidth, clientHeight } = svg.parentElement;
  if (!clientHeight) return;
  const fitScale = Math.min(clientWidth / bounds.width, clientHeight / bounds.height, 4);
  const autoScale = view.focus && fitScale < MIN_FIT_SCALE ? READABLE_SCALE : fitScale;
  view.scale = view.isManual ? clamp(view.scale, fitScale, MAX_SCALE) : autoScale;
  const [width, height] = [clientWidth / view.scale, clientHeight / view.scale];
  if (view.focus) {
    const box = view.focus.getBBox();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const isInView = Math.abs(x - view.x) * 2 + box.width < width && Math.abs(y - view.y) * 2 + box.height < height;
    if (!isInView) Object.assign(view, { x, y });
  }
  view.x = clamp(view.x, bounds.x + width / 2, bounds.x + bounds.width - width / 2);
  view.y = clamp(view.y, bounds.y + height / 2, bounds.y + bounds.height - height / 2);
  svg.setAttribute("viewBox", [view.x - width / 2, view.y - height / 2, width, height].join(" "));
}

/** Keep the element `focus` of `svg`, if there is one, in view until the GM pans or zooms. */
export function focusView(svg, focus) {
  getView(svg).focus = focus;
  renderView(svg);
}

/** Zoom `svg` by `factor`, where 0 fits it, about the client `point`; then pan by `dx`, `dy` pixels. */
export function moveView(svg, { factor = 1, point, dx = 0, dy = 0 }) {
  const view = getView(svg);
  const { left, top, width, height } = svg.getBoundingClientRect();
  const scale = Math.min(view.scale * factor, MAX_SCALE);
  const shift = point ? 1 / view.scale - 1 / scale : 0;
  view.x += shift * ((point?.x ?? 0) - left - width / 2) - dx / view.scale;
  view.y += shift * ((point?.y ?? 0) - top - height / 2) - dy / view.scale;
  Object.assign(view, { scale, isManual: true, focus: null });
  renderView(svg);
}

const board = document.getElementById("board");

board.addEventListener("pointerdown", (event) => {
  if (!pointers.size) dragDistance = 0;
  if (findMap(event) && !event.button) pointers.set(event.pointerId, { svg: findMap(event), x: event.x, y: event.y });
});

addEventListener("pointermove", ({ pointerId, x, y }) => {
  const last = pointers.get(pointerId);
  if (!last) return;
  const [dx, dy] = [(x - last.x) / pointers.size, (y - last.y) / pointers.size];
  const other = [...pointers.values()].find((pointer) => pointer !== last);
  const getSpan = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
  const factor = other ? getSpan({ x, y }) / getSpan(last) : 1;
  dragDistance += Math.hypot(dx, dy);
  Object.assign(last, { x, y });
  if (wasDragged()) moveView(last.svg, { factor, point: other && { x: (x + other.x) / 2, y: (y + other.y) / 2 }, dx, dy });
});

for (const type of ["pointerup", "pointercancel"]) addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));

board.addEventListener("wheel", (event) => {
  if (!findMap(event)) return;
  event.preventDefault();
  moveView(findMap(event), { factor: 2 ** clamp(-event.deltaY / 300, -0.4, 0.4), point: event });
});

board.addEventListener("keydown", (event) => {
  const [dx, dy] = ARROWS[event.key] ?? [0, 0];
  if (!findMap(event) || event.ctrlKey || event.metaKey || !(dx || dy || event.key in ZOOM_KEYS)) return;
  event.preventDefault();
  event.stopPropagation();
  moveView(findMap(event), { factor: ZOOM_KEYS[event.key], dx: dx * 50, dy: dy * 50 });
});
