// The server omits the parts of the board's HTML that the previous response had (patches.py).
// The parts are the server's text, not the DOM, so typing and scripts cannot make them stale.

// Keeps the header under the 8 KB that proxies allow.
const MAX_PART_COUNT = 400;
let heldParts = [];

/** Name the held parts in `headers`. Return a function from that request's response to its HTML. */
export function requestPatch(headers) {
  const parts = heldParts;
  headers["X-Held-Parts"] = parts.map(([digest]) => digest).join(" ") || "none";
  return (body, contentType) => {
    if (contentType !== "application/json") return body;
    const newParts = JSON.parse(body).map((part) => (Array.isArray(part) ? part : parts[part]));
    heldParts = [...new Map(newParts)].sort((a, b) => b[1].length - a[1].length).slice(0, MAX_PART_COUNT);
    return newParts.map(([, text]) => text).join("");
  };
}
