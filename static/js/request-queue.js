// Requests are sent serially, so that each carries the revision from the previous response.
// A task is a background job `{ run }`, a refresh, or an action: a request that the user made.
import { isUnsaved } from "./fields.js";

const board = document.getElementById("board");
const queue = [];
let activeTask;
let unansweredRequest;
let latestVersion = board.dataset.version;

const getTasks = () => (activeTask ? [activeTask, ...queue] : queue);

/** Return the request whose response is being handled: `{ element, button, ... }`. */
export const getActiveRequest = () => activeTask;
export const hasPendingAction = () => getTasks().some((task) => task.isAction);
export const isFetchingDialog = () => getTasks().some((task) => task.element?.id === "ask");

/** Return a random value for the Idempotency-Key header. `randomUUID` is missing on plain HTTP. */
export const createIdempotencyKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Queue a refresh, which is skipped if the board is at `version` by then. */
export function refreshBoard(version) {
  latestVersion = version;
  htmx.trigger("#refresh", "refresh");
}

/** Call `run`, which may be async, after the tasks that are queued now. */
export const enqueueJob = (run) => enqueueTask({ run });

function enqueueTask(task) {
  queue.push(task);
  if (!activeTask) runNextTask();
}

const shouldSend = ({ element }) =>
  element.id === "refresh" ? latestVersion !== board.dataset.version : element.isConnected;

function runNextTask() {
  const task = (activeTask = queue.shift());
  document.body.toggleAttribute("data-busy", Boolean(task));
  if (task?.run) Promise.resolve().then(task.run).finally(runNextTask);
  else if (task && shouldSend(task)) task.send();
  else if (task) return runNextTask();
  if (!hasPendingAction()) document.dispatchEvent(new Event("queue:ready"));
}

// Empty the text fields of a board's form at once, so that the next value is not appended to this.
function takeTypedValues(element) {
  const fields = board.contains(element) ? element.querySelectorAll("input:is([type=text], [type=number], :not([type]))") : [];
  const typedValues = [...fields].filter(isUnsaved).map((field) => [field, field.value]);
  for (const [field] of typedValues) field.value = field.defaultValue;
  return typedValues;
}

document.addEventListener("htmx:confirm", (event) => {
  const { elt: element, path, verb, triggeringEvent, issueRequest } = event.detail;
  if (element.getAttribute("hx-swap") !== "morph") return;
  event.preventDefault();
  const button = triggeringEvent?.submitter;
  const request = {
    element,
    button,
    isAction: element.id !== "refresh",
    path: button?.getAttribute("formaction") ?? path,
    name: button?.name,
    value: button?.value,
    // Send the revision that the user saw, unless their own pending action will change it.
    revision: !hasPendingAction() && element.elements?.revision?.value,
    typedValues: takeTypedValues(element),
    send() {
      // The browser validated the form before `takeTypedValues` emptied it.
      element.noValidate = true;
      issueRequest(true);
      element.noValidate = false;
    },
  };
  const isDuplicate = (other) => other.path === request.path && other.value === request.value;
  const isRepeatable = !button || request.typedValues.length || button.matches(".repeatable");
  if (!isRepeatable && getTasks().some(isDuplicate)) return;
  if (verb === "post") document.dispatchEvent(new Event("queue:before-post"));
  enqueueTask(request);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt !== activeTask?.element) return;
  const { formData } = detail;
  detail.path = activeTask.path;
  if (activeTask.revision) formData.set("revision", activeTask.revision);
  // htmx adds the last clicked button, which may belong to another request.
  for (const control of detail.elt.elements ?? []) {
    if (control.matches("button[name]")) formData.delete(control.name);
  }
  if (activeTask.name) formData.set(activeTask.name, activeTask.value);
  for (const [field, value] of activeTask.typedValues) formData.set(field.name, value);
  if (detail.elt.id !== "dialog-form" && !activeTask.typedValues.length) return;
  // Repeating a request whose response was lost must not apply it twice.
  const content = JSON.stringify([detail.path, [...formData].filter(([name]) => !/^(csrf|revision)/.test(name))]);
  if (unansweredRequest?.content !== content) unansweredRequest = { content, key: createIdempotencyKey() };
  detail.headers["Idempotency-Key"] = unansweredRequest.key;
});

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  if (elt !== activeTask?.element) return;
  // Listen on `xhr`, because the swap may remove the form.
  xhr.addEventListener("loadend", () => {
    const isSaved = xhr.status === 200 && !xhr.getResponseHeader("HX-Redirect");
    if (isSaved && elt.method === "post") unansweredRequest = null;
    for (const [field, value] of activeTask.typedValues) if (!isSaved && !isUnsaved(field)) field.value = value;
    runNextTask();
  });
});
