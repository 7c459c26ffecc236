// Committed edits, kept and listed in #unsaved until the server confirms them.
// An edit is `{ key, path, scope, values, label, text, fieldId?, error? }`.
import { updateBoard } from "./board.js";
import { loadDurableDrafts, storeDrafts } from "./drafts.js";
import { requestPatch } from "./patches.js";
import { createIdempotencyKey, enqueueJob } from "./request-queue.js";
import { updateToken } from "./site.js";

const RETRY_MS = 2000;
const TIMEOUT_MS = 10000;
// The same request would be rejected again.
const REJECTED_STATUSES = [400, 404, 409, 413, 422];
const panel = document.getElementById("unsaved");
let edits = loadDurableDrafts("outbox", () => edits);
let retryTimer;

/** Return the edits that will be sent, oldest first. */
export const getPendingEdits = () => edits.filter((edit) => !edit.error);

/** Add `edit` to the outbox, and send it unless it has an `error`. */
export function addEdit(edit) {
  edit.key = createIdempotencyKey();
  setEdits([...edits, edit]);
  flushOutbox();
}

/** Queue the sending of the pending edits, in order, up to the first that gets no answer. */
export function flushOutbox() {
  const batch = getPendingEdits();
  if (!batch.length) return;
  clearTimeout(retryTimer);
  enqueueJob(async () => {
    for (const edit of batch) {
      if (!getPendingEdits().includes(edit)) continue;
      panel.dataset.status = await sendEdit(edit).catch(() => "offline");
      if (!panel.dataset.status) continue;
      clearTimeout(retryTimer);
      retryTimer = setTimeout(flushOutbox, RETRY_MS);
      return;
    }
  });
}

// Return why `edit` must be sent again, or an empty string.
async function sendEdit(edit) {
  const body = new URLSearchParams({ csrfmiddlewaretoken: "", ...edit.scope, ...edit.values });
  updateToken(body);
  const headers = { "HX-Request": true, "X-Autosave": true, "Idempotency-Key": edit.key };
  headers["X-Area"] = document.getElementById("area")?.dataset.selected ?? "";
  const applyPatch = requestPatch(headers);
  const response = await fetch(edit.path, { method: "POST", body, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const text = applyPatch(await response.text(), response.headers.get("Content-Type"));
  if (response.headers.has("HX-Redirect")) return "signed-out";
  if (response.ok) {
    const template = Object.assign(document.createElement("template"), { innerHTML: text });
    // An autosave must not close a dialog.
    template.content.getElementById("dialog")?.remove();
    updateBoard(template.content);
    removeEdit(edit);
  } else if (REJECTED_STATUSES.includes(response.status)) {
    edit.error = text.slice(0, 300);
    setEdits(edits);
  } else {
    panel.querySelector("[data-for=failed] span").textContent = text.startsWith("<") ? "" : text;
    return "failed";
  }
  return "";
}

const removeEdit = (edit) => setEdits(edits.filter((other) => other !== edit));

function renderEdit(edit) {
  const item = panel.querySelector("template").content.firstElementChild.cloneNode(true);
  item.querySelector("b").textContent = edit.label;
  item.querySelector("q").textContent = edit.text;
  item.querySelector(".error").textContent = edit.error ?? "";
  item.querySelector("button").addEventListener("click", () => removeEdit(edit));
  return item;
}

function setEdits(newEdits) {
  edits = newEdits;
  storeDrafts("outbox", edits);
  panel.hidden = !edits.length;
  if (!getPendingEdits().length) panel.dataset.status = "";
  panel.querySelector("ul").replaceChildren(...edits.map(renderEdit));
  document.dispatchEvent(new Event("outbox:changed"));
}

addEventListener("online", flushOutbox);
setEdits(edits);
flushOutbox();
