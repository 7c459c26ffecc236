import { isUnsaved } from "./fields.js";

const ACTIVATION_DELAY_MS = 1000;
let activationTime = 0;
let returnedFocus;

function openModal(dialog) {
  // Closing returns the focus, and must not return it to a button that makes a move.
  if (document.activeElement.matches("button") && document.activeElement.form?.method === "post") {
    document.activeElement.blur();
  }
  returnedFocus = document.activeElement.closest("button");
  dialog.showModal();
}

// Ignore an extra Enter or Space that follows the key that closed a dialog.
document.addEventListener("keydown", (event) => {
  const isActivation = event.key === "Enter" || event.key === " ";
  if (document.querySelector("dialog[open]")) activationTime = event.timeStamp + ACTIVATION_DELAY_MS;
  else if (!isActivation) activationTime = 0;
  else if (event.timeStamp < activationTime && event.target === returnedFocus) event.preventDefault();
});

/** Make the dialog in #dialog modal. The server renders it open, to work without JavaScript. */
export function showDialog() {
  const dialog = document.querySelector("#dialog dialog");
  if (!dialog) return;
  if (!dialog.matches(":modal")) {
    dialog.removeAttribute("open");
    openModal(dialog);
    dialog.addEventListener("close", () => dialog.remove());
    const control = dialog.querySelector("input:not([type=hidden], [type=radio]), :checked, .primary");
    control?.focus();
    if (control?.type === "text") control.select();
  }
  dialog.querySelector("[aria-invalid=true]")?.focus();
}

showDialog();

function shouldCloseOnClick({ target: dialog, detail, clientX: x, clientY: y }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const hasInput = [...dialog.querySelectorAll("#dialog-form :is(input, select, textarea)")].some(isUnsaved) || dialog.querySelector(".error");
  return detail === 1 && !hasInput && (x < left || x > right || y < top || y > bottom);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("dialog .close")) {
    event.preventDefault();
    target.closest("dialog").close();
  }
  if (target.matches("dialog") && shouldCloseOnClick(event)) target.close();
  const opener = target.closest("[data-dialog-id]");
  if (opener) openModal(document.getElementById(opener.dataset.dialogId));
  if (target.dataset.copyTarget) {
    // The Clipboard API is unavailable on plain HTTP.
    getSelection().selectAllChildren(document.getElementById(target.dataset.copyTarget));
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
});

document.addEventListener("input", ({ target }) => {
  const query = target.value.trim().toLowerCase();
  for (const row of document.querySelectorAll(`[data-filter-input="${target.id}"] > li`)) {
    row.hidden = !row.textContent.toLowerCase().includes(query);
  }
});

// Keyboard navigation of a filtered list.
document.addEventListener("keydown", (event) => {
  const list = event.target.closest("dialog")?.querySelector("[data-filter-input]");
  if (!list) return;
  const input = document.getElementById(list.dataset.filterInput);
  const controls = [input, ...list.querySelectorAll("li:not([hidden]) button")];
  const isSelecting = event.key === "Enter" && event.target === input;
  const step = isSelecting ? 1 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = controls[controls.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  isSelecting && controls.length === 2 ? next.click() : next.focus();
});
