// Forms with data-autosave. Input is a draft until it is committed to the outbox.
//   "change": each field is committed alone, on Enter, on a choice, or when it loses the focus.
//   "submit": the fields are committed together and emptied, on submit.
// Every draft is committed before an action. Its scope is the form's hidden fields when typing began.
import { loadDurableDrafts, markUnsaved, storeDrafts } from "./drafts.js";
import { getSavedValue, isUnsaved } from "./fields.js";
import { addEdit, flushOutbox, getPendingEdits } from "./outbox.js";
import { enqueueJob, hasPendingAction } from "./request-queue.js";

const FIELDS = "form[data-autosave] :is(select, textarea, input:not([type=hidden], [type=checkbox], [type=radio]))";
const board = document.getElementById("board");
const drafts = new Map(loadDurableDrafts("fields", () => drafts));
let isArrowKeyDown = false;

const getLabel = (field) => field.ariaLabel ?? field.labels[0].textContent;
const isSingleField = (field) => field.matches(FIELDS) && field.form.dataset.autosave === "change";

function readScope(form) {
  const inputs = form.querySelectorAll("[type=hidden]:not([name=csrfmiddlewaretoken], [name=revision])");
  return Object.fromEntries([...inputs].map(({ name, value }) => [name, value]));
}

// Return the value of `field` once the outbox is empty.
function getCommittedValue(field) {
  const scope = JSON.stringify(readScope(field.form));
  const edit = getPendingEdits().findLast((edit) => edit.fieldId === field.id && JSON.stringify(edit.scope) === scope);
  return edit?.text ?? getSavedValue(field);
}

function updateDraft(field) {
  const { form, id, name, value } = field;
  if (!drafts.has(id)) {
    const scope = readScope(form);
    // Text that follows an action belongs to the state after that action.
    if (hasPendingAction()) enqueueJob(() => Object.assign(scope, readScope(form)));
    drafts.set(id, { path: form.getAttribute("action"), scope, label: getLabel(field) });
  }
  Object.assign(drafts.get(id), { values: { [name]: value }, text: value });
  if (value === getCommittedValue(field) && !hasPendingAction()) drafts.delete(id);
}

function commitField(fieldId) {
  const draft = drafts.get(fieldId);
  if (drafts.delete(fieldId)) addEdit({ ...draft, fieldId });
}

/** Save `value` for `field` of a "change" form, even if the field already has that value. */
export function commitValue(field, value) {
  const { form, id, name } = field;
  drafts.delete(id);
  addEdit({ path: form.getAttribute("action"), scope: readScope(form), label: getLabel(field), values: { [name]: value }, text: value, fieldId: id });
}

function commitForm(form, submitter) {
  const fields = [...form.querySelectorAll(FIELDS)].filter(({ id }) => drafts.has(id));
  if (form.dataset.autosave === "change") return fields.forEach(({ id }) => commitField(id));
  if (!fields.length) return;
  const [draft] = fields.map(({ id }) => drafts.get(id));
  const text = fields.map(({ value }) => value).join(" ").trim();
  const values = Object.fromEntries([...new FormData(form, submitter)].filter(([name]) => !(name in (draft?.scope ?? {}))));
  delete values.csrfmiddlewaretoken;
  for (const { id } of fields) drafts.delete(id);
  text ? addEdit({ ...draft, values, text }) : renderFields();
}

function renderFields() {
  for (const field of board.querySelectorAll(FIELDS)) {
    const value = drafts.get(field.id)?.text ?? getCommittedValue(field);
    if (field.value !== value) field.value = value;
    markUnsaved(field, isUnsaved(field));
  }
  storeDrafts("fields", [...drafts]);
}

function synchronizeFields() {
  // The outbox displays the text of a field that is gone.
  for (const id of drafts.keys()) if (!document.getElementById(id)) commitField(id);
  renderFields();
}

board.addEventListener("input", ({ target }) => {
  if (!target.matches(FIELDS)) return;
  updateDraft(target);
  renderFields();
});

board.addEventListener("change", ({ target }) => {
  // Arrow keys pass over options, and switching windows interrupts a word: neither is a commit.
  if (!isSingleField(target) || isArrowKeyDown && target.options || !document.hasFocus()) return;
  commitField(target.id);
  // Blurring re-enables the shortcuts.
  target.blur();
});

board.addEventListener("focusout", ({ target }) => {
  if (isSingleField(target) && document.hasFocus()) queueMicrotask(() => commitField(target.id));
});

board.addEventListener("keyup", () => (isArrowKeyDown = false));
board.addEventListener("keydown", (event) => {
  const { target, key } = event;
  isArrowKeyDown = key.startsWith("Arrow");
  if (key !== "Enter" || event.isComposing || !isSingleField(target)) return;
  event.preventDefault();
  commitField(target.id);
  const group = [...target.form.querySelectorAll(`[data-enter-group="${target.dataset.enterGroup}"]`)];
  const next = group[group.indexOf(target) + 1];
  next ? next.focus() : target.blur();
});

board.addEventListener("submit", (event) => {
  if (!event.target.dataset.autosave) return;
  event.preventDefault();
  commitForm(event.target, event.submitter);
});

document.addEventListener("queue:before-post", () => {
  flushOutbox();
  board.querySelectorAll("form[data-autosave]").forEach((form) => commitForm(form));
});
document.addEventListener("board:updated", synchronizeFields);
document.addEventListener("outbox:changed", renderFields);

// Input may precede this script.
[...board.querySelectorAll(FIELDS)].filter(isUnsaved).forEach(updateDraft);
synchronizeFields();
