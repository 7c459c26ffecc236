// Counts down each [data-deadline], a Unix time. The server's stream says when the light is out.
// A live collection, because a selector would be matched against a whole map after every change.
const countdowns = document.getElementsByClassName("countdown");
let clockError;

// One request corrects a device whose clock is wrong. The Date header lags by up to two seconds.
async function measureClockError() {
  clockError = 0;
  const response = await fetch("/health/", { method: "HEAD", cache: "no-store" }).catch(() => null);
  const error = Date.now() - Date.parse(response?.headers.get("Date")) - 1000;
  if (Math.abs(error) > 2000) clockError = error;
}

function updateCountdowns() {
  for (const element of countdowns) {
    if (!element.dataset.deadline) continue;
    if (clockError === undefined) measureClockError();
    const seconds = Math.max(0, Math.ceil(element.dataset.deadline - (Date.now() - clockError) / 1000));
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (element.textContent !== text) element.textContent = text;
  }
}

// A morph restores the server's text.
new MutationObserver(updateCountdowns).observe(document.body, { subtree: true, childList: true, characterData: true });
setInterval(updateCountdowns, 250);
updateCountdowns();
