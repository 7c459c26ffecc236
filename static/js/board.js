// Applies the server's fragments to the dashboard, and then dispatches `board:updated`.
import { showDialog } from "./dialogs.js";
import { morphNode } from "./morph.js";

const board = document.getElementById("board");

// Return a function that restores the focus after a swap.
function saveFocus() {
  const focused = document.activeElement;
  const container = focused.parentElement.closest("[id]");
  const getButtons = () => [...(container?.querySelectorAll("button") ?? [])];
  const index = getButtons().indexOf(focused);
  return (wasDialogOpen) => {
    if (focused.isConnected && !focused.disabled || document.querySelector("dialog[open]")) return;
    const button = getButtons()[index];
    const isReplacement = button?.isConnected && focused.value && button.value === focused.value;
    // Prefer the encounter card to its button, so that an extra Enter starts no fight.
    const fallback = board.querySelector(wasDialogOpen ? "#encounter" : "#encounter, .primary:enabled");
    (isReplacement ? button : fallback)?.focus({ preventScroll: true });
  };
}

/** Update each element whose id is that of a child of `fragment`. */
export function updateBoard(fragment) {
  if (!board.isConnected) return;
  const dialog = document.querySelector("#dialog dialog");
  // close() returns the focus to the opener.
  if (fragment.querySelector("#dialog:not(:has(dialog))")) dialog?.close();
  const restoreFocus = saveFocus();
  for (const source of [...fragment.children]) {
    const element = document.getElementById(source.id);
    if (element) morphNode(element, source);
  }
  document.querySelectorAll("form[hx-swap]").forEach((form) => htmx.process(form));
  showDialog();
  restoreFocus(Boolean(dialog));
  document.dispatchEvent(new Event("board:updated"));
}
