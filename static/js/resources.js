// An element with `data-resource` holds the HTML at that URL. morph.js leaves its content alone.
const requestedUrls = new WeakMap();
const getPath = (url) => url?.split("#")[0];

function loadResources() {
  for (const element of document.querySelectorAll("[data-resource]")) {
    const url = element.dataset.resource;
    const previousUrl = requestedUrls.get(element) ?? element.dataset.loaded;
    requestedUrls.set(element, url);
    if (url === previousUrl) continue;
    // A change of the fragment alone refreshes the content, and any other replaces it.
    if (getPath(url) !== getPath(previousUrl)) element.replaceChildren();
    loadResource(element, url).catch(() => requestedUrls.delete(element));
  }
}

async function loadResource(element, url, query = "") {
  const response = await fetch(getPath(url) + query, { redirect: "error" });
  const html = await response.text();
  if (!response.ok) throw new Error(`${url} returned status ${response.status}`);
  if (requestedUrls.get(element) !== url) return;
  element.innerHTML = html;
  document.dispatchEvent(new Event("resource:loaded"));
}

// A button with `data-resource-query` loads its resource again, with that query appended.
document.addEventListener("click", ({ target }) => {
  const element = target.dataset?.resourceQuery && target.closest("[data-resource]");
  if (element) loadResource(element, element.dataset.resource, target.dataset.resourceQuery).catch(() => requestedUrls.delete(element));
});
document.addEventListener("board:updated", loadResources);
loadResources();
