// The root element names the hints that are not dismissed, since a swap would reset the hints themselves.
const storageKey = `dismissed-hints:${document.querySelector("meta[name=user-key]").content}`;
const getDismissedNames = () => localStorage.getItem(storageKey)?.split(" ") ?? [];

function renderHints() {
  const names = [...document.querySelectorAll("#hints button")].map(({ value }) => value);
  const visibleNames = names.filter((name) => !getDismissedNames().includes(name)).join(" ");
  const { dataset } = document.documentElement;
  if (dataset.hints !== visibleNames) dataset.hints = visibleNames;
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("#hints button")) return;
  localStorage.setItem(storageKey, [...getDismissedNames(), target.value].join(" "));
  renderHints();
  const controls = [...document.querySelectorAll("#hints button, #log a")];
  if (target === document.activeElement) controls.find((control) => control.checkVisibility()).focus({ preventScroll: true });
});
document.addEventListener("board:updated", renderHints);
renderHints();
