// Opens the command palette. Its field takes text at once, while its script loads.
const dialog = document.getElementById("commands");
const opener = document.querySelector("[data-dialog-id=commands]");
// Two calls of `import` can resolve in either order, so Enter waits for the one that lists commands.
let paletteRequest;

async function loadPalette() {
  const palette = await import("./command-palette.js");
  palette.loadCommands();
  return palette;
}

opener.addEventListener("click", () => {
  dialog.querySelector("form").reset();
  paletteRequest = loadPalette();
});

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  (await paletteRequest).runActiveCommand();
});

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey || event.key?.toLowerCase() !== "k") return;
  event.preventDefault();
  if (dialog.open) dialog.close();
  else if (!document.querySelector("dialog[open]")) opener.click();
});
