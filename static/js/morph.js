import { getSavedValue, isUnsaved } from "./fields.js";

/** Update `node` to match `source`, preserving focus, scroll position and unsaved values. */
export function morphNode(node, source) {
  if (node.isEqualNode(source)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = source.nodeValue;
    return;
  }
  const isField = node.matches("select, textarea, input:not([type=hidden], [type=radio], [type=checkbox])");
  const value = isField && (isUnsaved(node) ? node.value : getSavedValue(source));
  morphAttributes(node, source);
  if (!node.hasAttribute("data-resource")) morphChildren(node, source);
  if (isField && node.value !== value) node.value = value;
}

function morphAttributes(node, source) {
  // dialogs.js controls `open`.
  const getNames = (element) => element.getAttributeNames().filter((name) => name !== "open");
  for (const name of getNames(node)) if (!source.hasAttribute(name)) node.removeAttribute(name);
  for (const name of getNames(source)) {
    const value = source.getAttribute(name);
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
}

// A button must not change its action during a click.
function getKey(node) {
  if (node.nodeName !== "BUTTON" || node.id) return node.nodeName + (node.getAttribute?.("id") ?? "");
  return `${node.getAttribute("formaction")} ${node.value}`;
}

function morphChildren(node, source) {
  const unmatched = new Map();
  for (const child of node.childNodes) {
    const key = getKey(child);
    if (!unmatched.get(key)?.push(child)) unmatched.set(key, [child]);
  }
  const pairs = [...source.childNodes].map((child) => [unmatched.get(getKey(child))?.shift(), child]);
  for (const children of unmatched.values()) children.forEach((child) => child.remove());
  let cursor = node.firstChild;
  for (const [match, child] of pairs) {
    if (match) morphNode(match, child);
    // Moving the focused element would blur it, so its siblings move instead.
    if (match?.contains(document.activeElement)) cursor = match;
    if (match && match === cursor) cursor = cursor.nextSibling;
    else node.insertBefore(match ?? child, cursor);
  }
}
