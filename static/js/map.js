// Applies the state that each response carries in #map to the drawings, which no move changes.
import { focusView, moveView, wasDragged } from "./map-view.js";
import "./resources.js";

// The bits of a digit in `data-flags`.
const VISITED = 1;
const CLEARED = 2;
const OCCUPIED = 4;
const findAll = (selector) => [...document.querySelectorAll(`#map ${selector}`)];
let lastFocus;
let lastPanelKey;

function showLevel(index) {
  findAll(".map-level").forEach((level, other) => (level.hidden = other !== index));
  findAll("[data-level]").forEach((tab, other) => (tab.ariaPressed = other === index));
}

function renderArea(element, flags, isSelected) {
  element.classList.toggle("unvisited", !(flags & VISITED));
  element.classList.toggle("occupied", flags & OCCUPIED);
  element.classList.toggle("selected", isSelected);
  const status = element.querySelector("tspan, i");
  const visitText = flags & OCCUPIED ? "here" : flags & VISITED ? "visited" : "";
  const words = status?.matches("i") ? [visitText, "✓ cleared"] : ["", " ✓"];
  const text = flags & CLEARED ? words.join(" ") : words[0];
  if (status && status.textContent !== text) status.textContent = text;
}

function renderMap() {
  const panel = document.getElementById("area-notes");
  if (panel && lastPanelKey !== (lastPanelKey = panel.dataset.scrollKey)) panel.scrollTop = 0;
  if (!document.getElementById("combatants")) document.body.classList.remove("map-tab");
  document.getElementById("map-tab")?.setAttribute("aria-pressed", document.body.matches(".map-tab"));
  if (!findAll(".map-level").length) return;
  const { flags, found, focus } = document.getElementById("map").dataset;
  const getFlags = (index) => parseInt(flags[index], 16);
  for (const element of findAll("[data-index]")) {
    renderArea(element, getFlags(element.dataset.index), element.dataset.index === focus);
  }
  for (const passage of findAll("[data-passage]")) {
    const [source, target, doorId] = passage.dataset.passage.split(" ");
    passage.classList.toggle("unvisited", !((getFlags(source) | getFlags(target)) & VISITED));
    if (doorId) passage.classList.toggle("found", found.split(" ").includes(doorId));
  }
  for (const layer of findAll(".markers")) {
    const isOnLevel = ({ dataset }) => layer.parentNode.querySelector(`[data-index="${dataset.for}"]`);
    layer.replaceChildren(...findAll("[data-for]").filter(isOnLevel).map((group) => group.cloneNode(true)));
    for (const group of layer.children) delete group.dataset.for;
  }
  const [focused = findAll(".map-level")[0]] = findAll(`[data-index="${focus}"]`);
  if (focused === lastFocus) return;
  lastFocus = focused;
  showLevel(findAll(".map-level").indexOf(focused.closest(".map-level")));
  for (const svg of findAll(".map")) focusView(svg, svg.contains(focused) && focused);
}

document.getElementById("board").addEventListener("click", ({ target }) => {
  const { level, zoom } = target.dataset;
  const area = target.closest(".map .area");
  if (level) showLevel(Number(level));
  if (zoom) findAll(".map-level:not([hidden]) .map").forEach((svg) => moveView(svg, { factor: Number(zoom) }));
  if (target.id === "map-list") target.ariaPressed = target.ariaPressed !== "true";
  if (target.id === "map-tab") target.ariaPressed = document.body.classList.toggle("map-tab");
  if (area && !wasDragged()) {
    const button = document.getElementById("map-select");
    button.value = button.dataset.areaIds.split(" ")[area.dataset.index];
    button.click();
  }
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-Area"] = document.getElementById("area")?.dataset.selected ?? "";
});
document.addEventListener("board:updated", renderMap);
document.addEventListener("resource:loaded", renderMap);
renderMap();
