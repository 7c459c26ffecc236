// Keep the search in the URL, for reload, Back and bookmarks. htmx's history support is off.
const form = document.querySelector("form[role=search]");

form.addEventListener("htmx:beforeRequest", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
});
