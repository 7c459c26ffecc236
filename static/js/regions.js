// The header and each card are one tab stop, and the arrow keys move within them. Keys are
// intercepted, because a swap would reset a roving tabindex.
const REGIONS = ".site-header, .column > *, #party, #note, .viewport, #unsaved";
const CONTROLS = ":is(a[href], button, summary, input, select, textarea, [tabindex]):not(:disabled, [tabindex='-1'])";
const FIELDS = "input, select, textarea";
const hint = document.getElementById("region-hint");

const getRegion = (element) => element.closest(REGIONS);
const listControls = () => [...document.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility() && getRegion(control));

// From a field, Tab goes to the region's next field, or else to the next control.
function findTabTarget(origin, step) {
  const regions = [...Map.groupBy(listControls(), getRegion).values()];
  const index = regions.findIndex((controls) => controls.includes(origin));
  if (index < 0) return;
  if (origin.matches(FIELDS)) {
    const controls = step > 0 ? regions[index] : regions[index].toReversed();
    const following = controls.slice(controls.indexOf(origin) + 1);
    if (following.length) return following.find((control) => control.matches(FIELDS)) ?? following[0];
  }
  const controls = regions[index + step];
  if (controls) return controls.find((control) => control.matches(".primary, .current")) ?? controls[0];
  // The browser's default action then leaves the page from its first or last control.
  regions[index].at(step > 0 ? -1 : 0).focus({ preventScroll: true });
}

// Return the nearest of `controls` that is below `origin` if `step` is 1, or above it if -1.
function findVerticalTarget(origin, controls, step) {
  const start = origin.getBoundingClientRect();
  const getDistance = (control) => {
    const { top, bottom, left } = control.getBoundingClientRect();
    const gap = step > 0 ? top - start.bottom : start.top - bottom;
    return gap < -4 ? Infinity : gap * 8 + Math.abs(left - start.left);
  };
  return controls.filter((control) => getDistance(control) < Infinity).sort((a, b) => getDistance(a) - getDistance(b))[0];
}

function findArrowTarget(origin, key) {
  const controls = listControls().filter((control) => getRegion(control) === getRegion(origin));
  const step = /Right|Down/.test(key) ? 1 : -1;
  if (/Left|Right/.test(key)) return !origin.matches("input, textarea") && controls.at((controls.indexOf(origin) + step) % controls.length);
  return !origin.matches(`${FIELDS}, .scroll-y`) && findVerticalTarget(origin, controls, step);
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isArrow = key?.startsWith("Arrow");
  if (!isArrow && key !== "Shift") hint.hidden = key !== "Tab" || Boolean(target.closest("dialog"));
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || !getRegion(target)) return;
  const next = key === "Tab" ? findTabTarget(target, event.shiftKey ? -1 : 1) : isArrow && findArrowTarget(target, key);
  if (!next) return;
  event.preventDefault();
  next.focus();
  if (key === "Tab" && next.matches("input")) next.select();
});
document.addEventListener("pointerdown", () => (hint.hidden = true));
