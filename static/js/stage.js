// The wide layout cannot scroll, so each [data-max-scale] gets the largest font at which it fits.
const MIN_SCALE = 0.25;
const SEARCH_STEP_COUNT = 6;
const fullScreenButton = document.getElementById("full-screen");
let animationFrameId, readAloud;

function fitElement(element) {
  let [low, high] = [MIN_SCALE, Number(element.dataset.maxScale)];
  const fitsAtScale = (scale) => {
    element.style.fontSize = `${scale}rem`;
    return element.scrollHeight <= element.clientHeight + 1;
  };
  if (fitsAtScale(high)) return;
  for (let step = 0; step < SEARCH_STEP_COUNT; step++) {
    const middle = (low + high) / 2;
    if (fitsAtScale(middle)) low = middle;
    else high = middle;
  }
  fitsAtScale(low);
}

// Read-aloud text is collapsed once the time or the turn differs from when it appeared.
function updateReadAloud() {
  const text = document.getElementById("read-aloud")?.textContent ?? "";
  const position = text && [...document.querySelectorAll("#clock .time, .fight-round, .fight-banner, #turn")].map((element) => element.textContent).join();
  if (text !== readAloud?.text) readAloud = { text, position };
  readAloud.isCollapsed ||= text !== "" && position !== readAloud.position;
  document.body.classList.toggle("read-aloud-collapsed", readAloud.isCollapsed);
}

function fitStage() {
  const isStage = getComputedStyle(document.getElementById("timeline")).position === "fixed";
  // In reverse, because the read-aloud text is last and its height limits the others.
  for (const element of [...document.querySelectorAll("[data-max-scale]")].reverse()) {
    if (isStage) fitElement(element);
    else element.style.fontSize = "";
  }
}

/** Fit the timeline to the viewport before the next paint. */
export function updateStage() {
  updateReadAloud();
  cancelAnimationFrame(animationFrameId);
  animationFrameId = requestAnimationFrame(fitStage);
}

fullScreenButton.hidden = !document.fullscreenEnabled;
fullScreenButton.addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
);
document.addEventListener("fullscreenchange", () => fullScreenButton.setAttribute("aria-pressed", Boolean(document.fullscreenElement)));
addEventListener("resize", updateStage);
updateStage();
