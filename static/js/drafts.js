// Unsaved input in browser storage. Keys include the user, so no other account is shown it.
import { isCheckable, isUnsaved } from "./fields.js";

export const userKey = document.querySelector("meta[name=user-key]")?.content;
// The crawl's own path, since the dashboard is also served at the URL of each dialog.
const getStorageKey = (name) => `drafts ${userKey} ${document.getElementById("refresh").pathname} ${name}`;

function takeDrafts(name, storage = sessionStorage) {
  const drafts = JSON.parse(storage.getItem(getStorageKey(name))) ?? [];
  storage.removeItem(getStorageKey(name));
  return drafts;
}

/** Store the list `drafts` as `name` for this user and crawl. */
export function storeDrafts(name, drafts, storage = sessionStorage) {
  if (drafts.length) storage.setItem(getStorageKey(name), JSON.stringify(drafts));
  else storage.removeItem(getStorageKey(name));
}

/** Return the list `name`. When the page closes, `getDrafts()` is left for the next tab to load it. */
export function loadDurableDrafts(name, getDrafts) {
  addEventListener("pagehide", () => {
    storeDrafts(name, [...takeDrafts(name, localStorage), ...getDrafts()], localStorage);
    takeDrafts(name);
  });
  return [...takeDrafts(name, localStorage), ...takeDrafts(name)];
}

/**
 * Return `[key, field]` for each field of `form` that may be stored. Names can repeat, so a key has
 * the field's ordinal, or the value of a checkbox or radio button, whose list may change.
 */
export function listFields(form) {
  const counts = {};
  return [...form.querySelectorAll(":is(input, select, textarea)[name]")]
    .filter((field) => !field.matches("[type=hidden], [type=password], [type=file], [name*=password]"))
    .map((field) => [`${field.name} ${isCheckable(field) ? field.value : (counts[field.name] = (counts[field.name] ?? 0) + 1)}`, field]);
}

/** Return, by key, the value of each field of `form` that satisfies `predicate(field, key)`. */
export function readValues(form, predicate = isUnsaved) {
  const fields = listFields(form).filter(([key, field]) => predicate(field, key));
  return Object.fromEntries(fields.map(([key, field]) => [key, isCheckable(field) ? field.checked : field.value]));
}

/** Write `values`, from `readValues`, to `form`, and return the fields that changed. */
export function writeValues(form, values) {
  const changedFields = [];
  const notifyInput = (field) => field?.dispatchEvent(new Event("input", { bubbles: true }));
  let fields = new Map(listFields(form));
  for (const [key, value] of Object.entries(values)) {
    // A form may append a row when its last row gets input.
    for (let size = 0; !fields.has(key) && size < fields.size; fields = new Map(listFields(form))) {
      size = fields.size;
      notifyInput([...fields.values()].findLast(({ name }) => key.startsWith(`${name} `)));
    }
    const field = fields.get(key);
    const property = field && (isCheckable(field) ? "checked" : "value");
    if (!field || field[property] === value) continue;
    field[property] = value;
    changedFields.push(field);
  }
  changedFields.forEach(notifyInput);
  return changedFields;
}

/** Show or remove the unsaved marker of `field`. */
export function markUnsaved(field, isMarked) {
  field.toggleAttribute("data-unsaved", isMarked);
  field.ariaDescription = isMarked ? "Not saved yet" : null;
}
