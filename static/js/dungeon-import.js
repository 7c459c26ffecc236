// The Import a dungeon box: a file that is chosen, dropped or pasted is sent at once.
const card = document.getElementById("dungeon-import");
const input = document.getElementById("dungeon-file");

function sendFiles(event, files) {
  if (!files.length) return;
  event.preventDefault();
  input.files = files;
  input.form.requestSubmit();
}

// An image is too large to embed in its preview's page, so the preview replaces this page's
// content and takes over the file. Any other response is requested again as a page of its own.
async function previewImage(form, files) {
  form.ariaBusy = true;
  const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("image-preview")) return form.submit();
  history.pushState(null, "", form.action);
  addEventListener("popstate", () => location.reload());
  document.title = page.title;
  for (const selector of [".breadcrumbs", "main"]) document.querySelector(selector).replaceWith(page.querySelector(selector));
  document.getElementById("image-file").files = files;
  document.getElementById("image-file-field").hidden = true;
  scrollTo(0, 0);
  document.querySelector("h1").focus();
}

input.form.addEventListener("submit", (event) => {
  if (!input.files[0]?.type.startsWith("image/")) return;
  event.preventDefault();
  previewImage(input.form, input.files).catch(() => input.form.submit());
});
input.addEventListener("change", () => input.files.length && input.form.requestSubmit());
// After Back, the old file would be read in place of newly pasted text.
addEventListener("pageshow", () => {
  input.value = "";
  input.form.ariaBusy = null;
  delete input.form.dataset.sentAt;
});
card.addEventListener("paste", (event) => {
  // Cells copied from a spreadsheet come with a picture of themselves.
  if (!event.clipboardData.getData("text/plain")) sendFiles(event, event.clipboardData.files);
});
card.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  card.classList.add("drop-target");
});
card.addEventListener("dragleave", () => card.classList.remove("drop-target"));
card.addEventListener("drop", (event) => {
  card.classList.remove("drop-target");
  sendFiles(event, event.dataTransfer.files);
});
