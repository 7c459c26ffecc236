// Selecting all of a level's areas, or a range of checkboxes with Shift.
let anchor;

document.addEventListener("click", ({ target, shiftKey }) => {
  const list = target.closest?.(".areas");
  if (!list || target.type !== "checkbox") return;
  const boxes = [...list.querySelectorAll("[type=checkbox]")];
  const [start, end] = [boxes.indexOf(anchor), boxes.indexOf(target)].sort((a, b) => a - b);
  const range = target.matches("[data-select-all]") ? boxes : shiftKey && start >= 0 ? boxes.slice(start, end + 1) : [];
  for (const box of range) box.checked = target.checked;
  anchor = target;
});
