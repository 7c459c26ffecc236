import "./site.js";
import "./area-suggestions.js";
import "./autosave.js";
import "./countdown.js";
import "./combat.js";
import "./shortcuts.js";
import "./map.js";
import "./command-launcher.js";
import "./hints.js";
// Last, so that it gets only the arrow keys that no other script takes.
import "./regions.js";
import { updateBoard } from "./board.js";
import { shouldKeepDialog } from "./dialog-drafts.js";
import { requestPatch } from "./patches.js";
import { refreshBoard } from "./request-queue.js";
import { subscribeToStream } from "./stream.js";

const board = document.getElementById("board");
let responseStatus;

// At the URL of a dialog, a reload would reopen it, and stream.js could not detect a 404.
const { pathname } = document.getElementById("refresh");
if (pathname !== location.pathname) history.replaceState(null, "", pathname);

document.addEventListener("htmx:configRequest", ({ detail }) => (detail.applyPatch = requestPatch(detail.headers)));

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, requestConfig } = detail;
  detail.serverResponse = requestConfig.applyPatch(detail.serverResponse, xhr.getResponseHeader("Content-Type"));
  responseStatus = xhr.status;
  if (xhr.status === 404 && requestConfig.elt.id === "refresh") blankPage();
});

// hx-swap="morph" updates the elements whose ids are in the response.
htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    const emptyDialog = fragment.querySelector("#dialog:not(:has(dialog))");
    if (emptyDialog && shouldKeepDialog(responseStatus)) emptyDialog.remove();
    updateBoard(fragment);
    return [];
  },
});
document.body.setAttribute("hx-ext", "morph");

// The second click of a double click may arrive after the swap.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button && event.detail > 1 && !button.matches(".repeatable")) event.preventDefault();
});

board.addEventListener("focusin", ({ target }) => target.matches("[list]") && target.select());
document.getElementById("refusal").addEventListener("click", ({ target }) => (target.hidden = true));

// Remove everything that the server sent about the campaign.
function blankPage() {
  if (!board.isConnected) return;
  document.title = "Stretchkeeper";
  document.body.replaceChildren(document.getElementById("no-access").content);
}

// A page from the back-forward cache has moved its drafts to localStorage, and its access may have ended.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

addEventListener("DOMContentLoaded", () =>
  subscribeToStream({ onData: (version) => (board.isConnected ? refreshBoard(version) : location.reload()), onGone: blankPage }),
);
