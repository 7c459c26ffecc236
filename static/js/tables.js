// The table editor: adds and rearranges rows, and confirms navigation with unsaved changes.
const form = document.querySelector("[data-confirm-unsaved]");
const body = form?.querySelector("tbody");
let hasUnsavedChanges = form?.hasAttribute("data-unsaved");
// On saving, a row with this id and no range takes the number after the row above it.
const INSERTED_ID = "inserted";

const getField = (row, name) => row.querySelector(`[name="${name}"]`);

// A checkbox submits its row's index, and each label ends in its row's number.
function updateIndexes() {
  for (const [index, row] of [...body.rows].entries()) {
    for (const control of row.querySelectorAll("[aria-label]")) {
      if (control.type === "checkbox") control.value = index;
      control.ariaLabel = control.ariaLabel.replace(/\d+$/, index + 1);
    }
  }
}

function addRowAfter(source, { id = "", copiedNames = [] } = {}) {
  const row = source.cloneNode(true);
  row.querySelector(".error")?.remove();
  for (const cell of row.querySelectorAll(".odds")) cell.replaceChildren();
  for (const control of row.querySelectorAll("input, select")) {
    const original = copiedNames.includes(control.name) && getField(source, control.name);
    control.value = original ? original.value : "";
    control.checked = original && original.checked;
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
  getField(row, "id").value = id;
  source.after(row);
  return row;
}

function parseRange(text) {
  const match = text.trim().match(/^(-?\d+)(?:\s*[-–—]\s*(-?\d+))?$/);
  return match && [Number(match[1]), Number(match[2] ?? match[1])];
}

const formatRange = (low, high) => (low === high ? `${low}` : `${low}–${high}`);

// Adjacent ranges keep their widths, so each row keeps its odds on a single die.
function swapRanges(upper, lower) {
  const [first, second] = [parseRange(upper.value), parseRange(lower.value)];
  if (first && second && first[1] + 1 === second[0]) {
    const boundary = first[0] + second[1] - second[0];
    lower.value = formatRange(first[0], boundary);
    upper.value = formatRange(boundary + 1, second[1]);
  } else {
    [upper.value, lower.value] = [lower.value, upper.value];
  }
}

function swapRows(upper, lower) {
  // The last row is always the blank one.
  if (!upper || !lower?.nextElementSibling) return;
  const unnumberedRows = [upper, lower].filter((row) => !getField(row, "range").value);
  for (const row of unnumberedRows) {
    if (!getField(row, "id").value) getField(row, "id").value = INSERTED_ID;
  }
  if (!unnumberedRows.length) swapRanges(getField(upper, "range"), getField(lower, "range"));
  upper.before(lower);
}

const COPIED_NAMES = ["text", "difficulty", "chance", "sequel", "is_once_only"];
// An action that adds a row returns it.
const ROW_ACTIONS = {
  up: (row) => swapRows(row.previousElementSibling, row),
  down: (row) => swapRows(row, row.nextElementSibling),
  insert: (row) => addRowAfter(row, { id: INSERTED_ID }),
  duplicate: (row) => addRowAfter(row, { id: INSERTED_ID, copiedNames: COPIED_NAMES }),
};

if (body) {
  const { content } = document.getElementById("row-actions");
  for (const cell of body.querySelectorAll(".row-actions")) cell.append(content.cloneNode(true));
  updateIndexes();
  body.addEventListener("click", ({ target }) => {
    if (!target.dataset.action) return;
    const newRow = ROW_ACTIONS[target.dataset.action](target.closest("tr"));
    updateIndexes();
    (newRow ? getField(newRow, "text") : target).focus();
    hasUnsavedChanges = true;
  });
}

form?.addEventListener("input", ({ target }) => {
  if (target.name) hasUnsavedChanges = true;
  const row = target.closest("tbody tr");
  if (row && !row.nextElementSibling) {
    addRowAfter(row);
    updateIndexes();
  }
});

form?.addEventListener("submit", () => (hasUnsavedChanges = false));

window.addEventListener("beforeunload", (event) => {
  if (hasUnsavedChanges) event.preventDefault();
});

const sourceField = document.querySelector('.import > .card.stack [name="text"]');
sourceField?.focus();
