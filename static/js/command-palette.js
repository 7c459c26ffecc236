// A command is a control: one of the dashboard's, or one of the server's index of areas,
// creatures and tables. So a new button needs no entry here.
const MAX_RESULTS = 50;
const ACTIONS = ":is(#board, .site-header nav) :is(button:enabled, a[href], input[aria-keyshortcuts])";
// Controls whose label is content and not an action, and those that the index has.
const EXCLUDED = ".cell, .member, .sr-only, .entries *, #coming li *, #hints *, [name=area], [data-dialog-id=commands]";
const [dialog, field, list, status, index] = ["", "-query", "-results", "-status", "-index"].map((suffix) =>
  document.getElementById(`commands${suffix}`),
);
let indexedCommands = [];
let indexRequest;
let indexStatus = "";
let matches = [];
let activeIndex = 0;

const normalizeText = (text) => text.normalize("NFD").replace(/[\p{M}'’]/gu, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim();

function getLabel(control) {
  const copy = control.cloneNode(true);
  copy.querySelector("kbd")?.remove();
  return control.ariaLabel ?? copy.textContent.trim();
}

function getCategory(control) {
  const heading = control.closest(".dial, .timer, .card")?.querySelector("h2, .text-button, .dial > p");
  const text = heading?.matches("p") ? heading.firstChild.textContent : heading?.textContent.split("·")[0];
  return control.parentElement.dataset.category ?? text ?? control.closest(".card")?.ariaLabel ?? "";
}

function buildCommand(control) {
  const [label, category] = [getLabel(control), getCategory(control)];
  return { control, label, category, name: normalizeText(label), text: normalizeText(`${label} ${category} ${control.title}`) };
}

// A lower rank is a better match, and -1 is none.
function getRank({ name, text }, query) {
  const hasEveryWord = query.split(" ").every((word) => text.includes(word));
  return [name === query, name.startsWith(`${query} `), name.startsWith(query), name.includes(` ${query}`), hasEveryWord].indexOf(true);
}

function findMatches() {
  const controls = [...document.querySelectorAll(ACTIONS)].filter((control) => control.checkVisibility() && !control.matches(EXCLUDED));
  // The board's actions come before the header's links.
  const actions = controls.sort((a, b) => Boolean(a.closest("nav")) - Boolean(b.closest("nav"))).map(buildCommand);
  const query = normalizeText(field.value);
  if (!query) return actions.filter(({ control }) => control.ariaKeyShortcuts);
  const ranked = [...actions, ...indexedCommands].map((command) => ({ ...command, rank: getRank(command, query) }));
  return ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
}

const createElement = (tagName, properties) => Object.assign(document.createElement(tagName), properties);

function createOption({ control, label, category }, position) {
  const option = createElement("li", { id: `command-${position}`, role: "option" });
  option.append(createElement("span", { textContent: label }), createElement("small", { textContent: category }));
  if (control.ariaKeyShortcuts) option.append(createElement("kbd", { textContent: control.ariaKeyShortcuts }));
  return option;
}

function selectOption(position) {
  activeIndex = position;
  [...list.children].forEach((option, other) => (option.ariaSelected = other === position));
  field.ariaActiveDescendantElement = list.children[position] ?? null;
  list.children[position]?.scrollIntoView({ block: "nearest" });
}

// `activeControl` stays selected if it still matches.
function renderMatches(activeControl) {
  const allMatches = findMatches();
  matches = allMatches.slice(0, MAX_RESULTS);
  list.replaceChildren(...matches.map(createOption));
  list.hidden = !matches.length;
  field.ariaExpanded = !list.hidden;
  const limitStatus = allMatches.length > MAX_RESULTS ? `The first ${MAX_RESULTS} of ${allMatches.length}. Type more to narrow them.` : "";
  status.textContent = indexStatus || (matches.length ? limitStatus : "Nothing matches.");
  selectOption(Math.max(0, matches.findIndex(({ control }) => control === activeControl)));
}

const refreshMatches = () => dialog.open && renderMatches(activeIndex ? matches[activeIndex].control : null);

async function loadIndex() {
  try {
    const response = await fetch(dialog.dataset.url, { redirect: "error" });
    if (!response.ok) throw new Error(`${dialog.dataset.url} returned status ${response.status}`);
    index.innerHTML = await response.text();
    indexedCommands = [...index.querySelectorAll("a, button")].map(buildCommand);
    indexStatus = "";
  } catch {
    indexStatus = "Areas, creatures and tables could not be loaded.";
  }
  refreshMatches();
}

/** List the commands that match the field, and reload the index. */
export function loadCommands() {
  renderMatches();
  indexRequest = loadIndex();
}

/** Close the palette and activate the selected command, if there is one. */
export async function runActiveCommand() {
  if (!matches.length) await indexRequest;
  const control = matches[activeIndex]?.control;
  if (!control || !dialog.open) return;
  dialog.close();
  control.matches("input") ? control.focus() : control.click();
}

field.addEventListener("input", () => renderMatches());
field.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !matches.length) return;
  event.preventDefault();
  selectOption((activeIndex + step + matches.length) % matches.length);
});
list.addEventListener("click", ({ target }) => {
  if (!target.closest("li")) return;
  selectOption([...list.children].indexOf(target.closest("li")));
  runActiveCommand();
});
document.addEventListener("board:updated", refreshMatches);
