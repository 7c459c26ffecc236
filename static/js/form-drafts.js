// Restores the input of every POST form after signing in, a reload, or an htmx swap of its card.
import { markUnsaved, readValues, userKey, writeValues } from "./drafts.js";
import { isUnsaved } from "./fields.js";

const FORMS = "form[method=post]:not([data-autosave], dialog *)";
const STORAGE_KEY = `forms ${userKey}`;
const SIGNED_OUT_KEY = "was-signed-out";
// The fields that got input after their form was sent by htmx.
const editedFields = new Set();

// Forms with one action and no id differ in their first button.
const getFormName = (form) => form.getAttribute("id") ?? form.querySelector("button[name]")?.value;
const getFormKey = (form) => `${getFormName(form)} ${new URL(form.getAttribute("action") ?? "", location).pathname}`;

function readForms(root, getPredicate) {
  const drafts = [...root.querySelectorAll(FORMS)].map((form) => [getFormKey(form), readValues(form, getPredicate(form))]);
  return drafts.filter(([, values]) => Object.keys(values).length);
}

function restoreForms(drafts) {
  const valuesByForm = new Map(drafts);
  for (const form of document.querySelectorAll(FORMS)) {
    const fields = writeValues(form, valuesByForm.get(getFormKey(form)) ?? {});
    for (const field of fields) {
      markUnsaved(field, true);
      field.closest("details")?.setAttribute("open", "");
    }
    if (!fields.length || form.querySelector("[data-save-status]") || form.closest("#board")) continue;
    const properties = { className: "message warning", role: "status", textContent: "What you typed is not saved yet." };
    form.prepend(Object.assign(document.createElement("p"), properties));
  }
}

// In a form that was rendered from a POST, the rendered values are unsaved too.
const isBound = (form) => form.matches("[data-unsaved], :has(.error, .errorlist)");

// Only the user's latest page is stored, so the next page discards a draft that was accepted.
addEventListener("pagehide", () => {
  if (!userKey) return;
  const drafts = readForms(document, (form) => (isBound(form) ? () => true : isUnsaved));
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ path: location.pathname, drafts }));
});

addEventListener("DOMContentLoaded", () => {
  if (!userKey) return sessionStorage.setItem(SIGNED_OUT_KEY, "true");
  const { path, drafts } = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? {};
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload" && path === location.pathname;
  if (isReload || sessionStorage.getItem(SIGNED_OUT_KEY)) restoreForms(drafts);
  for (const key of [STORAGE_KEY, SIGNED_OUT_KEY]) sessionStorage.removeItem(key);
});

document.addEventListener("input", ({ target }) => {
  editedFields.add(target);
  const status = target.form?.querySelector("[data-save-status]");
  if (status) status.textContent = "Not saved yet";
});

document.addEventListener("htmx:beforeSend", ({ target }) => {
  for (const field of editedFields) if (target.contains(field)) editedFields.delete(field);
});

let swappedDrafts = [];
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { target, requestConfig } = detail;
  const getPredicate = (form) => (form === requestConfig.elt ? (field) => editedFields.has(field) : isUnsaved);
  swappedDrafts = target.closest("#board, dialog") ? [] : readForms(target, getPredicate);
});
document.addEventListener("htmx:afterSettle", () => restoreForms(swappedDrafts.splice(0)));
