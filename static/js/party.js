// A digit or a tap selects a character. A letter or a second tap assigns an activity.
import { commitValue } from "./autosave.js";

const board = document.getElementById("board");
let selectedId;

const findMember = (number) => board.querySelector(`.member[data-number="${number}"]`);
const getSelected = () => document.getElementById(selectedId);
const getField = (column) => document.getElementById(selectedId.replace("name", column));

/** Return whether a character is selected, and so whether `handlePartyKey` takes letters. */
export const hasSelection = () => Boolean(getSelected());

function selectMember(button) {
  selectedId = button?.id;
  const palette = document.getElementById("palette");
  if (palette.contains(document.activeElement)) document.activeElement.blur();
  palette.hidden = !button;
  palette.querySelector("b").textContent = button?.title ?? "";
  for (const member of board.querySelectorAll(".member")) member.ariaPressed = member === button;
  button?.scrollIntoView({ block: "nearest" });
}

function assignActivity(name) {
  const fields = name || selectedId !== "name-all" ? [getField("activity")] : board.querySelectorAll(".activity select");
  // Deselect first: a commit replays the buffered keys.
  selectMember();
  for (const field of fields) commitValue(field, name);
}

/** Apply `key` to the selected character, and return whether it was consumed. */
export function handlePartyKey(key) {
  if (!hasSelection()) return false;
  const { number } = getSelected().dataset;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const option = board.querySelector(`#palette [data-letter="${CSS.escape(key.toLowerCase())}"]`);
  if (option) assignActivity(option.value);
  // A second digit reaches the characters past the ninth.
  else if (/^\d$/.test(key)) selectMember(findMember(number + key) ?? findMember(key) ?? getSelected());
  else if (step) selectMember(findMember(Number(number) + step) ?? getSelected());
  else if (key === "Enter") (getField("result") ?? getField("area")).focus();
  else if (key === "Escape") selectMember();
  else return /^\p{L}$/u.test(key);
  return true;
}

document.addEventListener("click", ({ target }) => {
  const member = target.closest(".member");
  const option = target.closest("#palette button");
  if (option) assignActivity(option.value);
  else if (member || selectedId) selectMember(member?.id === selectedId ? null : member);
});
board.addEventListener("focusin", ({ target }) => selectedId && target.matches("input, select") && selectMember());
document.addEventListener("board:updated", () => selectedId && selectMember(getSelected()));
