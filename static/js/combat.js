// The selection of combatants, which belongs to this tab alone, and the stat block that follows it.
import { isFetchingDialog } from "./request-queue.js";
import { hasBufferedKeys } from "./shortcuts.js";

const board = document.getElementById("board");

const getRows = () => [...board.querySelectorAll("[data-combatant]")];
const getCheckbox = (row) => row.querySelector("input");
const getSelectedRows = () => getRows().filter((row) => getCheckbox(row).checked);
const getAmountField = () => document.getElementById("damage-amount");

// After an action the selection stays for another, but the next choice replaces it.
let isSelectionUsed = false;
// The row that the arrow keys are on, and the rows that they leave selected.
let cursorRow;
let pinnedRows = new Set();
// The stat block that the GM chose in this turn.
let chosenStatBlock;
let turn;

function selectRows(rows) {
  for (const row of getRows()) getCheckbox(row).checked = rows.has(row);
  chosenStatBlock = cursorRow?.dataset.statBlock ?? chosenStatBlock;
  renderSelection();
}

function startSelection() {
  if (isSelectionUsed) pinnedRows = new Set();
  isSelectionUsed = false;
}

function togglePinnedRow(row) {
  startSelection();
  cursorRow = row;
  if (!pinnedRows.delete(row)) pinnedRows.add(row);
  selectRows(pinnedRows);
}

function pinRange(row) {
  startSelection();
  const rows = getRows();
  const indexes = [rows.indexOf(cursorRow), rows.indexOf(row)];
  for (const item of rows.slice(Math.min(...indexes), Math.max(...indexes) + 1)) pinnedRows.add(item);
  cursorRow = row;
  selectRows(pinnedRows);
}

function moveCursor(offset) {
  const rows = getRows();
  startSelection();
  const index = rows.indexOf(cursorRow);
  const currentRow = rows.find((row) => row.ariaCurrent);
  cursorRow = index < 0 ? (currentRow ?? rows[0]) : rows.at((index + offset) % rows.length);
  selectRows(new Set([...pinnedRows, cursorRow]));
  cursorRow.scrollIntoView({ block: "nearest" });
}

function renderSelection() {
  const status = document.getElementById("selection");
  const names = getSelectedRows().map((row) => row.querySelector("b").textContent);
  status.textContent = names.join(", ") || "Nobody is selected";
  const panel = document.getElementById("stat-blocks");
  const findBlock = (key) => document.getElementById(`stat-block-${key}`);
  const visibleBlock = panel && (findBlock(chosenStatBlock) ?? findBlock(panel.dataset.current));
  for (const block of visibleBlock?.parentElement.children ?? []) block.hidden = block !== visibleBlock;
}

function handleBoardUpdate() {
  const previousTurn = turn;
  turn = document.getElementById("fight")?.dataset.turn;
  if (!turn) return;
  if (turn !== previousTurn) {
    chosenStatBlock = null;
    isSelectionUsed = true;
    const list = document.getElementById("combatant-list");
    const currentRow = list.querySelector("[aria-current]");
    if (list.scrollHeight > list.clientHeight) currentRow?.scrollIntoView({ block: "nearest" });
  }
  renderSelection();
}

document.addEventListener("board:updated", handleBoardUpdate);
handleBoardUpdate();

board.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.matches("[data-selection]")) {
    // The request may wait in the queue while the selection changes.
    button.value = getSelectedRows().map((row) => row.dataset.combatant).join(" ");
    isSelectionUsed = true;
  }
  const row = event.target.closest("[data-combatant]");
  if (!row || button) return;
  if (event.shiftKey && cursorRow?.isConnected) pinRange(row);
  else togglePinnedRow(row);
  // On a touch screen, the focus would open the keyboard over the list.
  if (event.pointerType !== "touch") getAmountField().focus({ preventScroll: true });
});

// Captured, so that a digit reaches the field before shortcuts.js buffers it.
addEventListener(
  "keydown",
  (event) => {
    const { key, target } = event;
    const field = getAmountField();
    if (!field || !getRows().length || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || isFetchingDialog()) return;
    if (target !== field && target.matches("input:not([name=keys]), select, textarea")) return;
    const offset = { ArrowDown: 1, ArrowUp: -1 }[key];
    const isScrolling = target.matches(".scroll-y:not(#combatant-list)");
    if (offset && !isScrolling) {
      event.preventDefault();
      moveCursor(offset);
      field.focus({ preventScroll: true });
    } else if (key === " " && target === field && !field.value) {
      event.preventDefault();
      if (cursorRow?.isConnected) togglePinnedRow(cursorRow);
    } else if (/^[0-9+]$/.test(key) && target !== field && !hasBufferedKeys()) {
      event.stopPropagation();
      field.focus();
    }
  },
  { capture: true },
);

// In the initiative dialog, Enter goes to the next character, and submits after the last.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-enter-sequence]")) return;
  const fields = [...event.target.form.querySelectorAll("[data-enter-sequence]")];
  const nextField = fields[fields.indexOf(event.target) + 1];
  if (!nextField) return;
  event.preventDefault();
  nextField.focus();
});
