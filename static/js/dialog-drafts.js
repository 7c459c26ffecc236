// A dialog's input is kept until the dialog is submitted or dismissed. If another dialog or a reload
// replaces it, the input moves to the new dialog's empty fields, or else the dialog reopens later.
import { listFields, loadDurableDrafts, readValues, storeDrafts, writeValues } from "./drafts.js";
import { isUnsaved } from "./fields.js";
import { addEdit } from "./outbox.js";
import { getActiveRequest } from "./request-queue.js";

const drafts = new Map(loadDurableDrafts("dialogs", () => drafts));
let currentDialog, reopenedId;

const getForm = () => document.getElementById("dialog-form");
const storeDialogDrafts = () => storeDrafts("dialogs", [...drafts]);

function requestDialog({ path, target }) {
  const form = document.getElementById("ask");
  const button = Object.assign(document.createElement("button"), { formAction: path, name: "target", value: target });
  form.append(button);
  form.requestSubmit(button);
  button.remove();
}

function reopenLastDraft() {
  if (!drafts.size || document.querySelector("dialog[open]")) return;
  reopenedId = [...drafts.keys()].at(-1);
  requestDialog(drafts.get(reopenedId));
}

/** Return whether a response with `status` and no dialog must leave the open dialog in place. */
export function shouldKeepDialog(status) {
  const draft = currentDialog?.open && drafts.get(currentDialog.id);
  const { element, button } = getActiveRequest();
  // A .danger button deletes the dialog's target.
  if (!draft || status === 200 && (element === getForm() || button?.matches(".danger"))) return false;
  if (status === 200) requestDialog(draft);
  return true;
}

function moveDraft(dialogId, form) {
  const { values } = drafts.get(dialogId) ?? {};
  const fields = new Map(listFields(form));
  if (!values || !Object.keys(values).every((key) => fields.get(key)?.value === "")) return;
  drafts.delete(dialogId);
  writeValues(form, values);
}

function rejectDraft(dialogId) {
  const { label, values } = drafts.get(dialogId);
  const text = Object.values(values).filter((value) => value && value !== true).join(" · ");
  drafts.delete(dialogId);
  if (text) addEdit({ label, text, error: "What this belonged to is gone." });
}

function trackDialog() {
  const dialog = document.querySelector("#dialog dialog");
  if (reopenedId && getActiveRequest()?.element?.id === "ask") {
    if (!dialog && drafts.has(reopenedId)) rejectDraft(reopenedId);
    reopenedId = null;
  }
  const previousId = currentDialog?.open && currentDialog.id;
  if (dialog && dialog !== currentDialog) {
    dialog.addEventListener("close", () => {
      drafts.delete(dialog.id);
      storeDialogDrafts();
      reopenLastDraft();
    });
    if (drafts.has(dialog.id)) writeValues(getForm(), drafts.get(dialog.id).values);
    else if (getForm()) moveDraft(previousId, getForm());
  }
  currentDialog = dialog;
  storeDialogDrafts();
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form || form !== getForm()) return;
  const { id } = form.closest("dialog");
  // After a validation error, the rendered values are unsaved too.
  const values = readValues(form, (field, key) => isUnsaved(field) || key in (drafts.get(id)?.values ?? {}));
  const label = document.getElementById("dialog-title").textContent;
  drafts.set(id, { path: form.getAttribute("action"), target: form.elements.target.value, label, values });
  storeDialogDrafts();
});

document.addEventListener("board:updated", trackDialog);
addEventListener("DOMContentLoaded", () => {
  htmx.process(document.body);
  trackDialog();
  reopenLastDraft();
});
