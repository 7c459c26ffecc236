import "./countdown.js";
import { deferMap } from "./map-images.js";
import { morphNode } from "./morph.js";
import { updateStage } from "./stage.js";
import { PANEL_SEPARATOR, subscribeToStream } from "./stream.js";

const timeline = document.getElementById("timeline");
const GONE_HTML = `<main id="timeline" class="notice"><h1>This link no longer works</h1><p>Ask your GM for the new one.</p></main>`;
// The separators are comments, so the page's own markup has the panels of a message.
const heldMessage = { digest: document.getElementById("connection").dataset.digest, data: timeline.outerHTML };
let renderedPanels = heldMessage.data.split(PANEL_SEPARATOR);

function parseElement(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return deferMap(template.content.firstElementChild);
}

// Only the changed panels are parsed, unless one appears or disappears.
function renderTimeline(html) {
  const panels = html.split(PANEL_SEPARATOR);
  const changedPanels = panels.filter((panel, index) => panel !== renderedPanels[index]);
  const sources = panels.length === renderedPanels.length ? changedPanels.map(parseElement) : [null];
  if (sources.every((source) => source && source.id !== timeline.id && document.getElementById(source.id))) {
    for (const source of sources) morphNode(document.getElementById(source.id), source);
  } else {
    morphNode(timeline, parseElement(html));
  }
  renderedPanels = panels;
  updateStage();
}

function subscribeToTimeline() {
  const lines = new URLSearchParams(location.search).get("lines");
  return subscribeToStream({
    query: lines ? `?${new URLSearchParams({ lines })}` : "",
    heldMessage,
    onData: renderTimeline,
    onGone: () => renderTimeline(GONE_HTML),
  });
}

let unsubscribe = subscribeToTimeline();

timeline.addEventListener("click", (event) => {
  if (!event.target.matches("#older, #later")) return;
  event.preventDefault();
  history.replaceState(null, "", event.target.href);
  unsubscribe();
  unsubscribe = subscribeToTimeline();
});

// The server refuses a request for the map's image while it is cropping one for other viewers.
function retryImage({ target }) {
  if (target.matches("image")) setTimeout(() => target.isConnected && target.replaceWith(target.cloneNode()), 1000);
}

timeline.addEventListener("error", retryImage, true);
// An error may precede this script.
for (const image of timeline.querySelectorAll("image")) image.decode?.().catch(() => retryImage({ target: image }));
