// Suggestions for the area fields. The server takes the first one for whatever text is committed.
const list = document.getElementById("area-suggestions");
const board = document.getElementById("board");
const isAreaField = (element) => element.matches("[aria-controls=area-suggestions]");
let field;
let controller;
let activeIndex = 0;

function renderList() {
  list.hidden = !list.children.length;
  if (!field) return;
  field.ariaExpanded = !list.hidden;
  field.ariaActiveDescendantElement = list.children[activeIndex] ?? null;
  [...list.children].forEach((option, index) => (option.ariaSelected = index === activeIndex));
  const { left, top, bottom, width } = field.getBoundingClientRect();
  list.style.minWidth = `${width}px`;
  list.style.left = `${Math.min(left, innerWidth - list.offsetWidth - 4)}px`;
  list.style.top = `${bottom + list.offsetHeight < innerHeight ? bottom : top - list.offsetHeight}px`;
}

function closeList() {
  controller?.abort();
  list.replaceChildren();
  renderList();
}

function chooseOption(option) {
  field.value = option.dataset.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

board.addEventListener("input", async ({ target }) => {
  if (!isAreaField(target) || target !== document.activeElement) return;
  [field, activeIndex] = [target, 0];
  controller?.abort();
  controller = new AbortController();
  const url = `${list.dataset.url}?${new URLSearchParams({ field: field.name, text: field.value })}`;
  const request = fetch(url, { signal: controller.signal, redirect: "error" });
  const html = await request.then((response) => (response.ok ? response.text() : "")).catch(() => null);
  if (html === null) return;
  list.innerHTML = html;
  renderList();
});

// Captured, so that the value is set before autosave.js commits it.
board.addEventListener("keydown", (event) => {
  if (event.target !== field || list.hidden) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter" && activeIndex) chooseOption(list.children[activeIndex]);
  if (!step) return;
  event.preventDefault();
  activeIndex = (activeIndex + step + list.children.length) % list.children.length;
  renderList();
}, true);

// Keeps the focus in the field, whose blur would commit the typed text.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => {
  if (!target.closest("li")) return;
  chooseOption(target.closest("li"));
  field.blur();
});

board.addEventListener("focusin", ({ target }) => isAreaField(target) && target.select());
board.addEventListener("focusout", closeList);
document.addEventListener("board:updated", renderList);
