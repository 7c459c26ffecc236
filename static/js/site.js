import "./form-drafts.js";

const banner = document.getElementById("problem");
// Stale revisions and invalid forms return HTML to swap in.
const SWAPPED_STATUSES = [409, 422];
const MESSAGES = {
  403: "That was refused. Reload the page and try again.",
  404: "That no longer exists, or is no longer shared with you.",
  413: "That is too large to send.",
};

function showError(text) {
  // A modal dialog would cover the banner.
  const container = document.querySelector("dialog[open]") ?? document.body;
  container.prepend(banner);
  banner.textContent = text;
  banner.hidden = false;
}

/** Put the current CSRF token in `formData`. Signing in from another tab rotates it. */
export function updateToken(formData) {
  const token = document.cookie.match(/(?:^|; )[\w-]*csrftoken=([^;]+)/)?.[1];
  if (token && formData.has("csrfmiddlewaretoken")) formData.set("csrfmiddlewaretoken", token);
}

document.addEventListener("htmx:configRequest", ({ detail }) => updateToken(detail.formData));
document.addEventListener("formdata", ({ formData }) => updateToken(formData));

// An autosaved field counts as changed even when reset to its initial value.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const { type, target } = detail.triggeringEvent ?? {};
  if (type === "change") detail.formData.delete(`initial-${target.name}`);
});

// A redirect to sign in would lose unsaved text, so link to a new tab.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const href = event.detail.xhr.getResponseHeader("HX-Redirect");
  const hasUnsavedText = (field) => /^text/.test(field.type) && field.value !== field.defaultValue;
  if (!href?.startsWith("/sign-in/") || ![...document.querySelectorAll("input, textarea")].some(hasUnsavedText)) return;
  event.preventDefault();
  showError("You are signed out, so nothing was saved. What you typed is still here. ");
  const textContent = "Sign in, in a new tab";
  banner.append(Object.assign(document.createElement("a"), { href, target: "_blank", textContent }), ", then try again.");
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (SWAPPED_STATUSES.includes(detail.xhr.status)) Object.assign(detail, { shouldSwap: true, isError: false });
  if (!detail.isError && detail.requestConfig.verb !== "get") banner.hidden = true;
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isPlainText = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const fallback = `Something went wrong on the server (${xhr.status}). What you typed is still here.`;
  showError(isPlainText ? xhr.responseText : MESSAGES[xhr.status] ?? fallback);
});

for (const type of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(type, () =>
    showError("The server did not answer, so that may not have been saved. What you typed is still here."),
  );
}

banner.addEventListener("click", () => (banner.hidden = true));

// Prevent a double click from posting a form twice.
document.addEventListener("submit", (event) => {
  const { dataset } = event.target;
  if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
  if (Date.now() - (dataset.sentAt ?? 0) < 2000) event.preventDefault();
  else dataset.sentAt = Date.now();
});
