import { handlePartyKey, hasSelection } from "./party.js";
import { hasPendingAction, isFetchingDialog } from "./request-queue.js";

const toggle = document.getElementById("keys-on");
toggle.checked = !localStorage.getItem("keys-off");
toggle.addEventListener("change", () => localStorage.setItem("keys-off", toggle.checked ? "" : "yes"));

const FIELDS = "input, select, textarea";
// Keys pressed during a request are replayed after its response.
const keyBuffer = [];
let lastKey;

const findControl = (key, state = ":enabled") =>
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]${state}`);

const isTextBuffered = () => isFetchingDialog() || keyBuffer.some((key) => findControl(key)?.matches(FIELDS));

/** Return whether keys are waiting for a response. */
export const hasBufferedKeys = () => keyBuffer.length > 0;

function runShortcut(key, control = findControl(key)) {
  if (control?.matches("button")) {
    // The response to a chainable button gives its key to another action.
    lastKey = control.matches(".repeatable, .chainable") ? null : key;
    control.click();
  } else if (control) {
    control.focus();
  } else if (findControl(key, ":disabled")?.matches("[data-blocked]")) {
    const keyframes = { boxShadow: ["0 0 0 5px var(--accent)", "none"] };
    document.querySelector(".card-danger, #rest, #finished")?.animate(keyframes, 700);
  }
}

function replayKey(key) {
  if (handlePartyKey(key)) return;
  const field = document.activeElement.closest(FIELDS);
  const isInDialog = Boolean(document.querySelector("dialog[open]"));
  if (key === "Escape") {
    if (!isInDialog) field?.blur();
  } else if (key === "Enter") {
    if (!field?.matches("[data-replay-enter]") && (!field?.value || isInDialog)) return;
    const event = new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true });
    if (field.dispatchEvent(event)) field.form?.requestSubmit();
  } else if (key === "Backspace") {
    if (field) document.execCommand("delete");
  } else if (field) {
    document.execCommand("insertText", false, key);
  } else if (!isInDialog) {
    runShortcut(key);
  }
}

document.addEventListener("queue:ready", () => {
  while (!hasPendingAction() && keyBuffer.length) replayKey(keyBuffer.shift());
  if (!hasPendingAction()) lastKey = null;
});

// After a failure, buffered shortcuts would act on the wrong state. Text for a field is kept.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status === 200) return;
  const fieldIndex = keyBuffer.findIndex((key, index) => findControl(key)?.matches("input") && !/\d/.test(keyBuffer[index - 1]));
  keyBuffer.splice(0, fieldIndex < 0 ? Infinity : fieldIndex);
});

// A select takes a letter only to choose an option, until the pointer or an arrow key is used on it.
let committedSelect;
document.addEventListener("pointerdown", ({ target }) => (committedSelect = target.closest("select")));
document.addEventListener("focusout", ({ target }) => target === committedSelect && (committedSelect = null));

function isSelectShortcut({ target, key }) {
  if (!target.matches("#board select")) return false;
  if (key.startsWith("Arrow")) committedSelect = target;
  const isInitial = ({ value, text }) => value && text.toLowerCase().startsWith(key.toLowerCase());
  return findControl(key) && (target === committedSelect || ![...target.options].some(isInitial));
}

// An empty field with `data-initial-letters` takes no other shortcut key as its first character.
function isEmptyFieldShortcut({ target, key }) {
  const letters = target.dataset.initialLetters;
  return letters && !target.value && /^[^0-9+ ]$/.test(key) && !letters.includes(key.toLowerCase());
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!event.isTrusted) return;
  if (event.repeat && (event.key === "Enter" || !target.matches(FIELDS) && event.key === " ")) event.preventDefault();
  if (document.querySelector("dialog[open]")) return;
  const isTyping = target.matches(FIELDS) && !(toggle.checked && (isSelectShortcut(event) || isEmptyFieldShortcut(event)));
  if (target.matches(FIELDS) && (!isTyping || event.key === "Escape")) target.blur();
  const isBuffering = keyBuffer.length > 0 || isFetchingDialog();
  // Enter on a focused button of the palette must still press it.
  const isForParty = !(isTyping || isBuffering || event.ctrlKey || event.metaKey || event.altKey || event.key === "Enter" && target.closest("#palette"));
  if (isForParty && toggle.checked && hasSelection() && (event.repeat && event.key.length === 1 || handlePartyKey(event.key))) return event.preventDefault();
  // These are for the pending field or dialog, not the focused button.
  if (isBuffering && !isTyping && ["Enter", "Escape", "Backspace"].includes(event.key)) {
    event.preventDefault();
    keyBuffer.push(event.key);
  }
  // Many layouts type brackets with AltGr or Option, which browsers report as modifiers.
  const isComposed = event.altKey && "[]".includes(event.key);
  if (isTyping || event.repeat || event.altKey && !isComposed || event.key.length > 1 || !toggle.checked) return;
  const isRedo = event.shiftKey && event.key.toUpperCase() === "Z" && !isTextBuffered();
  const key = isRedo ? "y" : event.key;
  if ((event.ctrlKey && !isComposed || event.metaKey) && event.key.toUpperCase() !== "Z") return;
  if (key === " " && !isBuffering) return;
  const control = findControl(key);
  if (hasPendingAction() || control) event.preventDefault();
  if (!hasPendingAction() || !isBuffering && control?.matches(FIELDS)) runShortcut(key, control);
  // Ignore a repeat of the pending key.
  else if (isBuffering || key !== lastKey) keyBuffer.push(key);
});
